import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { claimSkill, describeSkills, skillInputs } from '../../agents/domain/skill-match.ts'

const skill = (id, patterns, more = {}) => ({ id, patterns, ...more })
const inputFor = (patterns, text) => claimSkill([skill('s', [patterns].flat())], [{ text }])?.input

describe('a pattern', () => {
  test.each([
    ['chase overdue invoices', '  Chase   OVERDUE\ninvoices ?! ', {}],
    ['greet {name}', 'GREET Ada Lovelace.', { name: 'Ada Lovelace' }],
    ['score {text}', 'score One\n\nTwo', { text: 'One\n\nTwo' }],
    ['{a} to {b}', 'Toronto to Otto', { a: 'Toronto', b: 'Otto' }],
    ["what's {x} (in €)?", 'What’s 5 (in €)', { x: '5' }],
    ['größe {n}', 'GRÖßE İ', { n: 'İ' }],
    ['把{text}翻译成英文', '把你好翻译成英文。', { text: '你好' }],
    ['{all}', 'anything', { all: 'anything' }],
    [['greet {name}', 'greet {name} in {tongue}'], 'greet Ada in French', { name: 'Ada', tongue: 'French' }],
  ])('%s takes %j', (pattern, text, input) => {
    expect(inputFor(pattern, text)).toEqual(input)
  })

  test.each([
    ['chase overdue invoices', 'do not chase overdue invoices'],
    ['chase overdue invoices', 'chase overdue invoices and then stop'],
    ['greet {name}', 'greetings Ada'],
    ['greet {name}', 'greet !'],
    ['a.c', 'abc'],
    ['translate {text} to {tongue}', 'translate go to bed to French'],
  ])('%s declines %j', (pattern, text) => {
    expect(inputFor(pattern, text)).toBeUndefined()
  })

  test('claims exactly when there is one way to split the words', async () => {
    const words = fc.array(fc.constantFrom('a', 'b', 'ab'), { minLength: 1, maxLength: 7 })
    const patterns = fc.constantFrom('{x} a {y}', 'a {x} b {y} a', '{x} a a {y} b {z}', '{x} a b', 'a {x} a')
    const splits = ([head, ...rest], text) => {
      if (head === undefined) return text.length ? [] : [{}]
      if (!head.startsWith('{')) return head === text[0] ? splits(rest, text.slice(1)) : []
      return text.flatMap((_, n) =>
        splits(rest, text.slice(n + 1)).map((input) => ({ [head[1]]: text.slice(0, n + 1).join(' '), ...input })),
      )
    }
    await fc.assert(
      fc.property(patterns, words, (pattern, text) => {
        const ways = splits(pattern.split(' '), text)
        expect(inputFor(pattern, text.join(' '))).toEqual(ways.length === 1 ? ways[0] : undefined)
      }),
      { seed: 1, numRuns: 3000 },
    )
  })

  test.each(['a ', ' ', '. ', '漢 '])('copes with 20 MB of %j', (filler) => {
    const text = `a ${filler.repeat(2e7 / filler.length)}z`
    expect(inputFor(['{x} a {y} a {z} b', 'a b {x}', '{x} a b {y}'], text)).toBeUndefined()
    expect(inputFor('a {x}', text).x.endsWith('z')).toBe(true)
  })
})

describe('among skills', () => {
  const greet = skill('greet', ['greet {name}'], { description: 'Says\nhello' })
  const bill = skill('bill', [], { reply: '{{ customer.name }} owes {{total}}' })
  const claim = (data) => claimSkill([greet, bill], [{ data }])

  test('two matches leave the message to the model', () => {
    expect(claimSkill([greet, skill('all', ['{text}'])], [{ text: 'greet Ada' }])).toBeUndefined()
  })

  test('a data part calls one by id, or is told what is needed', () => {
    expect(claim({ skill: 'greet', input: { name: 'Ada' } })).toEqual({ skill: greet, input: { name: 'Ada' } })
    expect(() => claim({ skill: 'nope' })).toThrow('Its skills are: greet, bill')
    expect(() => claim({ skill: 'greet' })).toThrow(
      expect.objectContaining({ code: 'rejected', message: expect.stringContaining('"name"') }),
    )
  })

  test('an item goes whole to the one skill whose inputs it supplies', () => {
    const row = { customer: { name: 'A' }, total: 1, skill: 'a column' }
    expect(claim(row)).toEqual({ skill: bill, input: row })
    expect(claim({ total: 1 })).toBeUndefined()
    expect(claim({ ...row, name: 'both' })).toBeUndefined()
    expect(claimSkill([skill('bare', ['hi'])], [{ data: row }])).toBeUndefined()
  })

  test('inputs and descriptions', () => {
    const query = { tables: {}, sql: "select ':no', [a:b] -- :nor\nwhere a = :yes /* :not */" }
    expect(skillInputs(skill('q', [], { query }))).toEqual(['yes'])
    expect(describeSkills([greet, bill])).toEqual(['"greet {name}": Says hello', 'bill (takes customer, total)'])
  })
})
