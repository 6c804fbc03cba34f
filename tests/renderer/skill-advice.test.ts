import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { adviseSkills, tryMessage } from '../../agents/domain/skill-advice.ts'
import { claimSkill } from '../../agents/domain/skill-match.ts'

const skill = (id, ...patterns) => ({ id, patterns, reply: 'Yes' })
const alone = (...skills) => ({ agents: { desk: { skills } } })
const kinds = (team, id = 'desk') => adviseSkills(team, id).map((advice) => advice.map(({ kind }) => kind))

test('a trial names the skill and its values, or why none takes the message', () => {
  const team = alone(skill('greet', 'greet {name}'), skill('send', 'send {what} to {whom}'), skill('now', '{job} now'))
  const trial = (text) => tryMessage(team, 'desk', text)
  expect(trial('Greet  Ada!')).toEqual({ kind: 'claimed', agent: 'desk', skill: 'greet', input: { name: 'Ada' } })
  expect(trial('greet Ada now')).toEqual({ kind: 'several', skills: ['greet', 'now'] })
  expect(trial('send a note to self to Ada')).toEqual({ kind: 'ambiguous', skills: ['send'] })
  expect(trial('please greet Ada')).toEqual({ kind: 'unmatched' })
  expect(trial('?')).toEqual({ kind: 'unmatched' })
})

test.each([
  ['{text}', ['greedy']],
  ['what is {thing}', ['greedy']],
  ['{a} and {b}', ['greedy']],
  ['what is owed by {who}', []],
  ['/{command}', []],
  ['who are you', []],
  ['{broken', []],
])('the pattern %s earns %j', (pattern, expected) => {
  expect(kinds(alone(skill('one', pattern)))).toEqual([expected])
})

test('a catch-all is fine where nothing else could take the message', () => {
  expect(kinds({ agents: { desk: { model: 'none', skills: [skill('echo', '{text}')] } } })).toEqual([[]])
})

test('skills behind a manager overlap only if it has no model, however deep they are', () => {
  const agents = {
    front: { model: 'none', connections: ['books', { to: 'back' }] },
    back: { model: 'none', connections: ['front', 'stock'] },
    books: { skills: [skill('bills', 'list {what}')] },
    stock: { skills: [skill('parts', 'list parts')] },
  }
  expect(adviseSkills({ agents }, 'books')[0]).toMatchObject([{ kind: 'overlap', example: 'list parts' }])
  expect(tryMessage({ agents }, 'front', 'list parts')).toEqual({ kind: 'several', skills: ['bills', 'parts'] })
  expect(tryMessage({ agents }, 'front', 'list debts')).toMatchObject({ kind: 'claimed', agent: 'books' })
  expect(kinds({ agents: { ...agents, front: { connections: ['books', 'stock'] } } }, 'books')).toEqual([[]])
})

test('two patterns are said to overlap whenever some message fits both, and the example is claimed by neither', async () => {
  const words = fc.array(fc.tuple(fc.constantFrom('pay', 'bill'), fc.boolean()), { minLength: 1, maxLength: 6 })
  const patternOf = (message, hidden) =>
    message.flatMap((word, at) => (!hidden[at] ? word : hidden[at - 1] ? [] : `{p${at}}`)).join(' ')
  await fc.assert(
    fc.property(words, fc.array(fc.boolean(), { maxLength: 6 }), (pairs, hidden) => {
      const message = pairs.map(([word]) => word)
      const skills = [
        skill(
          'a',
          patternOf(
            message,
            pairs.map(([, hide]) => hide),
          ),
        ),
        skill('b', patternOf(message, hidden)),
      ]
      const overlap = adviseSkills(alone(...skills), 'desk')[0].find(({ kind }) => kind === 'overlap')
      expect(claimSkill(skills, [{ text: overlap.example }])).toBeUndefined()
    }),
    { seed: 4, numRuns: 300 },
  )
  expect(kinds(alone(skill('a', 'pay {bill}'), skill('b', 'payroll {month}')))).toEqual([[], []])
})
