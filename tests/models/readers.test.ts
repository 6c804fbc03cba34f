import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { anthropicMessages } from '../../agents/models/anthropic-messages.ts'
import { googleContent } from '../../agents/models/google-content.ts'
import { openaiResponses } from '../../agents/models/openai-responses.ts'
import { emptyReply } from '../../agents/models/reply.ts'
import { portableSchema } from '../../agents/models/tool-schema.ts'
import { STREAMS } from './vendor-streams.ts'

const answers = fc.record({
  text: fc.string({ unit: 'grapheme' }),
  thought: fc.string(),
  calls: fc.array(fc.tuple(fc.string(), fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }))), { maxLength: 3 }),
})

describe.each(Object.entries({ openai: openaiResponses, anthropic: anthropicMessages, google: googleContent }))(
  '%s',
  (provider, adapter) => {
    test('any answer is read back whole', async () => {
      const property = fc.property(answers, (answer) => {
        const reply = emptyReply()
        for (const event of STREAMS[provider](answer)) adapter.read(JSON.stringify(event), reply)
        const calls = answer.calls.map(([name, args]) => ({ name, args: JSON.stringify(args) }))
        expect(reply).toMatchObject({ fresh: answer.text, calls, finish: 'done' })
      })
      await fc.assert(property, { seed: 1 })
    })

    test('a damaged stream never crashes the reader, or gives counts that cannot be billed', async () => {
      const property = fc.property(answers, fc.nat(90), fc.jsonValue({ maxDepth: 1 }), (answer, place, junk) => {
        let seen = 0
        const reply = emptyReply()
        try {
          for (const event of STREAMS[provider](answer)) {
            adapter.read(
              JSON.stringify(event, (_, value) => (seen++ === place ? junk : value)),
              reply,
            )
          }
        } catch (error) {
          expect(error).not.toBeInstanceOf(TypeError)
        }
        expect(Object.values(reply.usage ?? {}).filter((count) => !Number.isSafeInteger(count) || count < 0)).toEqual(
          [],
        )
      })
      await fc.assert(property, { seed: 1, numRuns: 300 })
    })
  },
)

test('a schema with a union at the top, a bare array and a tuple becomes one that every vendor takes', () => {
  const $defs = { byId: { properties: { kind: { const: 'id' }, ids: { type: 'array' } }, required: ['ids'] } }
  const pair = { type: 'array', items: [{ type: 'number' }] }
  const schema = {
    $schema: 'draft-07',
    $defs,
    required: ['kind'],
    oneOf: [{ $ref: '#/$defs/byId' }, { properties: { kind: { const: 'at' }, default: pair } }],
  }
  expect(portableSchema(schema)).toEqual({
    type: 'object',
    $defs: expect.anything(),
    required: ['kind'],
    properties: {
      kind: { anyOf: [{ const: 'id' }, { const: 'at' }] },
      ids: { type: 'array', items: {} },
      default: { type: 'array', prefixItems: [{ type: 'number' }], items: {} },
    },
  })
})
