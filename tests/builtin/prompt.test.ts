import * as fc from 'fast-check'
import { getLlama } from 'node-llama-cpp'
import { expect, test } from 'vitest'
import { chatHistory } from '../../agents/builtin/chat-history.ts'
import { shapeOfArguments } from '../../agents/builtin/grammar-schema.ts'

const llama = await getLlama({ build: 'never', skipDownload: true, gpu: false })
const grammarOf = (schema) => llama.createGrammarForJsonSchema(shapeOfArguments(schema).schema)

test('references, unions, formats and optional properties reach the grammar', async () => {
  const schema = {
    type: 'object',
    definitions: { site: { properties: { url: { type: 'string', format: 'uri' }, note: {} }, required: ['url'] } },
    properties: {
      limit: { anyOf: [{ type: 'integer' }, { const: 'all' }] },
      sites: { type: 'array', items: { allOf: [{ $ref: '#/definitions/site' }] }, maxItems: 1e6 },
      owner: { type: ['string', 'null'] },
    },
    required: ['sites', 'owner'],
  }
  const grammar = await grammarOf(schema)
  const read = (args) => shapeOfArguments(schema).tidy(grammar.parse(JSON.stringify(args)))
  expect(read({ sites: [], owner: 'Ada' })).toEqual({ sites: [], owner: 'Ada' })
  expect(read({ sites: [{ url: 'a', note: null }], owner: null, limit: null })).toEqual({
    sites: [{ url: 'a' }],
    owner: null,
  })
  expect(read({ sites: [{ url: 'a', note: { b: [1] } }], owner: null, limit: 'all' }).limit).toBe('all')
  expect(() => read({ sites: [], owner: null, limit: 'some' })).toThrow()
  expect(() => read({ owner: null })).toThrow()
})

test('any schema, however odd or circular, gives a grammar that llama.cpp accepts', async () => {
  const types = fc.constantFrom('object', 'array', 'string', 'integer', 'null', 'odd', ['object', 'null'])
  const { node } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, fc.constantFrom({}, true, { $ref: '#' }, { $ref: '#/x' }), tie('node'))
    const list = fc.array(inner, { maxLength: 2 })
    const properties = fc.dictionary(fc.string(), inner, { maxKeys: 3 })
    const scalars = { type: types, enum: fc.array(fc.jsonValue({ maxDepth: 1 })), minItems: fc.nat(5) }
    const fields = { ...scalars, properties, items: inner, anyOf: list, allOf: list, additionalProperties: inner }
    return { node: fc.record(fields, { requiredKeys: [] }) }
  })
  const property = fc.asyncProperty(node, async (schema) => {
    expect((await grammarOf(schema)).grammar).toContain('root ::=')
  })
  await fc.assert(property, { seed: 4, numRuns: 40 })
}, 30_000)

test('the calls of one turn stay together in the history', () => {
  const result = (name) => ({ role: 'tool', call: { id: name, name, args: '{"n":1}' }, text: `from ${name}` })
  const turn = { role: 'assistant', text: '', calls: [] }
  const messages = [{ role: 'user', text: 'Go' }, turn, result('a'), result('b'), turn, result('c')]
  const [system, user, answer, ...rest] = chatHistory({ system: 'Be brief', messages })
  expect([system.text, user.text, rest]).toEqual(['Be brief', 'Go', []])
  expect(answer.response).toMatchObject([
    { name: 'a', params: { n: 1 }, result: 'from a', startsNewChunk: true },
    { name: 'b', startsNewChunk: false },
    { name: 'c', startsNewChunk: true },
  ])
})
