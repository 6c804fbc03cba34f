import { A2AError } from '@a2a-js/sdk/errors'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ZodError } from 'zod'
import { Refusal } from '../../agents/domain/refusal.ts'
import { anthropicMessages } from '../../agents/models/anthropic-messages.ts'
import { chatCompletions } from '../../agents/models/chat-completions.ts'
import { googleContent } from '../../agents/models/google-content.ts'
import { ModelFault } from '../../agents/models/model-fault.ts'
import { openaiResponses } from '../../agents/models/openai-responses.ts'
import { emptyReply } from '../../agents/models/reply.ts'
import { excessIn, excessOf } from '../../agents/net/json-bounds.ts'
import { Mirror } from '../../agents/remote/mirror.ts'
import { readCard } from '../../agents/remote/read-card.ts'
import { faultIn } from '../../agents/remote/read-error.ts'
import { readReply } from '../../agents/remote/read-reply.ts'
import { routesTo } from '../../agents/remote/routes.ts'
import { CURRENT } from '../../main/server/a2a/dialect.ts'
import { V03 } from '../../main/server/a2a/dialect-03.ts'
import { V03_REST } from '../../main/server/a2a/dialect-03-rest.ts'
import { EARLY } from '../../main/server/a2a/dialect-early.ts'
import { Fields } from '../../main/server/a2a/fields.ts'
import { STREAMS } from '../models/vendor-streams.ts'
import { cardAt, chunk, status, task } from '../remote/peer.ts'
import { allowTime, damagedJson, runs, unlessRefused } from './damage.ts'

allowTime()
const CODECS = { '1.0': CURRENT, '0.3': V03, '0.3 over HTTP+JSON': V03_REST, early: EARLY }
const parts = [
  { kind: 'text', text: 'Hello', metadata: { a: 1 } },
  { kind: 'data', data: { data: { a: [1] } } },
  { kind: 'file', raw: 'AA==', filename: 'f', file: { bytes: 'AA==', fileWithBytes: 'AA==', name: 'f' } },
  { kind: 'file', url: 'u', file: { uri: 'u', fileWithUri: 'u' } },
]
const webhook = { id: 'w', url: 'u', token: 't', authentication: { scheme: 'Bearer', schemes: ['Bearer'] } }

/** Each dialect writes whatever another has let in. */
function writeEverywhere(parts) {
  const artifact = { artifactId: 'a', parts }
  const status = { state: 'TASK_STATE_COMPLETED' } as const
  const history = [{ messageId: 'm', role: 'ROLE_USER' as const, parts }]
  for (const codec of Object.values(CODECS)) {
    codec.write({ task: { id: 't', contextId: 'c', status, history, artifacts: [artifact] } }, 'GetTask')
    codec.write({ artifactUpdate: { taskId: 't', contextId: 'c', artifact } }, 'SendStreamingMessage')
  }
}

test.each(Object.entries(CODECS))('the server reads or refuses any parameters in %s', async (_, codec) => {
  const role = codec === V03 || codec === EARLY ? 'user' : 'ROLE_USER'
  const message = { messageId: 'm', role, parts, content: parts, extensions: ['e'] }
  const configuration = {
    historyLength: 1,
    blocking: true,
    taskPushNotificationConfig: webhook,
    pushNotificationConfig: webhook,
  }
  const other = {
    ...webhook,
    taskId: 't',
    pushNotificationConfig: webhook,
    pageSize: 5,
    status: 2,
    statusTimestampAfter: '2026-01-31T12:00:00Z',
  }
  let messages = 0
  const property = fc.property(damagedJson({ message, configuration }, other), (params) => {
    for (const read of Object.values(codec.methods)) {
      const operation = unlessRefused(A2AError, () => read(new Fields(params, 'params')))
      if (!operation || !('message' in operation)) continue
      messages += 1
      writeEverywhere(operation.message.parts)
    }
  })
  await fc.assert(property, runs(100))
  expect(messages).toBeGreaterThan(0)
})

test('data that is null goes through 0.3 and comes back', () => {
  const message = V03.write({ message: { messageId: 'm', role: 'ROLE_USER', parts: [{ data: null }] } }, 'SendMessage')
  expect(V03.methods['message/send'](new Fields({ message }, 'params'))).toMatchObject({
    message: { parts: [{ data: null }] },
  })
})

test("any remote agent's reply is read and can be passed on, or is refused", async () => {
  const replies = damagedJson(
    { task: task('COMPLETED', '', { artifacts: [{ artifactId: 'a', parts }], history: [{ role: 'agent', parts }] }) },
    chunk('x'),
    status('INPUT_REQUIRED', 'Why?'),
    { kind: 'message', role: 'agent', parts },
    {
      taskId: 't',
      status: 'completed',
      artifacts: [{ type: 'text', content: 'x' }],
      sources: [{ title: 't', url: 'u' }],
    },
  )
  const spoken = fc.record({
    dialect: fc.constantFrom('1.0', '0.3', 'early'),
    binding: fc.constantFrom('JSONRPC', 'HTTP+JSON'),
  })
  const property = fc.property(fc.array(replies, { maxLength: 3 }), spoken, (stream, spoken) => {
    const mirror = new Mirror([], (artifact) => writeEverywhere(artifact.parts))
    for (const reply of stream) unlessRefused(Refusal, () => mirror.take(readReply(reply, spoken, false)))
  })
  await fc.assert(property, runs(200))
})

test('any card gives routes on its own origin, or a refusal', async () => {
  const url = new URL('http://agent.test/card.json')
  const security = { securitySchemes: { k: { type: 'apiKey', in: 'header', name: 'k' } }, security: [{ k: [] }] }
  const older = {
    name: 'Old',
    url: url.origin,
    protocolVersion: '0.3.0',
    additionalInterfaces: [{ url: 'x:1', transport: 'GRPC' }],
  }
  const property = fc.property(damagedJson(cardAt(url.origin, security), older), (raw) => {
    const card = readCard({ raw: { ...raw }, url, byMethod: false })
    for (const route of unlessRefused(Refusal, () => routesTo(card, {})) ?? [])
      expect(route.url.origin).toBe(url.origin)
  })
  await fc.assert(property, runs(200))
})

test('any error of an agent or a model server is put in words', async () => {
  const error = { code: -32601, message: 'try again in 2s', type: 'rate_limit', details: [{ retryDelay: '1s' }] }
  const property = fc.property(
    damagedJson({ error }, [{ error }], { detail: 'No' }),
    fc.integer({ min: 300, max: 599 }),
    (body, status) => {
      expect(faultIn({ body, status, sizeBytes: 0, streamed: false }).message.length).toBeLessThan(700)
      expect(new ModelFault(status, JSON.stringify(body)).retryDelayMs(1) ?? 0).toBeLessThanOrEqual(60_000)
    },
  )
  await fc.assert(property, runs(200))
})

const ADAPTERS = {
  'openai-compatible': chatCompletions,
  openai: openaiResponses,
  anthropic: anthropicMessages,
  google: googleContent,
}

test.each(Object.entries(ADAPTERS))(
  'any %s stream gives a turn that can be billed and sent back',
  async (provider, adapter) => {
    const events = STREAMS[provider]({ text: 'Two words', thought: 'sig', calls: [['look', { a: 1 }]] })
    const property = fc.property(damagedJson(events), (stream) => {
      const reply = emptyReply()
      try {
        for (const event of [stream].flat()) adapter.read(JSON.stringify(event), reply)
      } catch (error) {
        // The meter explains these three. A TypeError or a RangeError would be the reader's own fault.
        if (![ZodError, ModelFault].some((type) => error instanceof type) && error.constructor !== Error) throw error
      }
      expect(Object.values(reply.usage ?? {}).filter((count) => !Number.isInteger(count) || count < 0)).toEqual([])
      const turn = { role: 'assistant', text: reply.fresh, calls: reply.calls, carried: reply.carried } as const
      adapter.encode(
        { provider, id: 'm' },
        { system: '', messages: [turn], tools: [], maxOutputTokens: 1 },
        'http://model.test',
      )
    })
    await fc.assert(property, runs(100))
  },
)

test('the depth of JSON is the same read from its text as from its value', async () => {
  const property = fc.property(
    damagedJson({ 'a"[': ['\\', '\\"{{', { b: [[']']] }] }),
    fc.nat(5),
    (value, maxDepth) => {
      expect(excessIn(JSON.stringify(value), maxDepth)).toBe(excessOf(value, maxDepth))
    },
  )
  await fc.assert(property, runs(200))
})
