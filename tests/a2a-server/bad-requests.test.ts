import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { MAX_MESSAGE_BYTES } from '../../agents/net/capped.ts'
import { replies } from '../support/desk.ts'
import { envelope, eventsIn, host, message } from './host.ts'

const serve = () => host({ agents: { a: replies('Hi') } })
const send = (parts, more = {}) => envelope('SendMessage', { message: message(parts, more) })

test("bad requests get the protocol's own error, and start no work", async () => {
  const served = await serve()
  const cases: [unknown, number, string, object?][] = [
    ['{"jsonrpc": ', -32700, 'not JSON'],
    [Buffer.from('"\xff"', 'latin1'), -32700, 'UTF-8'],
    [[send('x')], -32600, 'batches'],
    [{ ...send('x'), jsonrpc: '1.0' }, -32600, 'jsonrpc'],
    [{ ...send('x'), id: {} }, -32600, '"id"'],
    [`${'['.repeat(100_000)}${']'.repeat(100_000)}`, -32600, 'nested'],
    [envelope('constructor'), -32601, 'constructor'],
    [envelope('message/send'), -32601, 'A2A-Version: 0.3', { 'a2a-version': '1.0' }],
    [send('x'), -32009, '2.0', { 'a2a-version': '2.0.1' }],
    [send('x'), -32005, 'Content-Type', { 'content-type': 'text/plain' }],
    [send([]), -32602, 'at least one'],
    [send('x', { role: undefined }), -32602, 'role'],
    [send([{ text: { a: 1 } }]), -32602, 'parts[0].text must be a string'],
    [send([{ text: 'x', url: 'https://files.example/a' }]), -32602, 'exactly one'],
    [send([{ text: 'x' }, { raw: 'not base64!' }]), -32602, 'parts[1].raw must be base64'],
    [send([{ text: 'x' }, { url: `${served.url}/private` }]), -32602, 'private address'],
    [send([{ raw: 'AAAA', mediaType: 'image/png' }]), -32005, 'image/png'],
    [send('x', { taskId: 'none' }), -32001, 'none'],
    [envelope('ListTasks', { pageSize: 101 }), -32602, 'pageSize'],
    [envelope('ListTasks', { statusTimestampAfter: 'May 1' }), -32602, 'time'],
    [envelope('SubscribeToTask', { id: 'none' }), -32001, 'none'],
    [envelope('tasks/send', { message: { role: 'user', parts: [{ type: 'file' }] } }), -32602, 'uri'],
  ]
  for (const [body, code, words, headers] of cases) {
    expect((await served.json('/a2a', body, { headers })).error).toMatchObject({
      code,
      message: expect.stringContaining(words),
    })
  }
  expect(served.sql('select * from tasks')).toEqual([])
})

test('HTTP+JSON errors are google.rpc statuses', async () => {
  const served = await serve()
  expect((await served.json('/agents/a/rest/tasks/none')).error).toMatchObject({
    code: 404,
    details: [{ reason: 'TASK_NOT_FOUND' }],
  })
  expect((await served.json('/agents/a/rest/message:send', '{')).error).toMatchObject({
    code: 400,
    status: 'INVALID_ARGUMENT',
  })
  expect((await served.json('/agents/%zz/rest/tasks')).error.code).toBe(400)
  const wrongVerb = await served.request('/agents/a/rest/message:send')
  expect([wrongVerb.status, wrongVerb.headers.get('allow')]).toEqual([405, 'POST'])
})

test('a body past the limit is refused, compressed or not', async () => {
  const served = await serve()
  const body = Buffer.alloc(MAX_MESSAGE_BYTES + 1, ' ')
  for (const reply of [
    await served.request('/a2a', body),
    await served.request('/a2a', gzipSync(body), { headers: { 'content-encoding': 'gzip' } }),
  ]) {
    expect([reply.status, await reply.text()]).toEqual([413, expect.stringContaining('32 MiB')])
  }
})

test('what ProtoJSON and common tools write is read like the clean form', async () => {
  const served = await serve()
  const parts = [
    { text: 'x', data: null },
    { raw: '-_8\n', media_type: 'a/b' },
  ]
  const params = { message: { message_id: 'm', role: 1, parts, task_id: '', metadata: null } }
  const { result } = await served.json('/a2a/', `\uFEFF${JSON.stringify(envelope('SendMessage', params))}`)
  expect(result.task.history[0].parts).toEqual([{ text: 'x' }, { raw: '+/8=', mediaType: 'a/b' }])
})

test("a refused request is recorded, without its webhook's credentials", async () => {
  const served = await serve()
  const configuration = {
    taskPushNotificationConfig: { url: 7, token: 'z#z', authentication: { credentials: 'hush-hush' } },
  }
  expect((await served.rpc('SendMessage', { message: message('Remember me'), configuration })).error.code).toBe(-32602)
  expect(served.journal()).toContain('Remember me')
  expect(served.journal()).not.toMatch(/z#z|hush-hush/)
})

test('no damage to a valid request makes the server fail', async () => {
  const served = await serve()
  const { id } = (await served.json('/a2a', send('x'))).result.task
  // The address is this very server's, and private addresses are refused before any connection.
  const hook = { id: 'h', url: served.url, token: 't', authentication: { scheme: 'Bearer', schemes: ['Bearer'] } }
  const older = {
    messageId: 'm',
    role: 'user',
    parts: [
      { kind: 'text', text: 'x' },
      { type: 'file', file: { bytes: 'AAAA' } },
      { kind: 'data', data: {} },
    ],
  }
  const valid = [
    envelope('SendMessage', {
      message: message([{ text: 'x' }, { data: [1] }, { raw: 'AAAA' }], { contextId: 'c' }),
      configuration: { historyLength: 1 },
    }),
    envelope('SendStreamingMessage', { message: message('x', { metadata: {}, extensions: ['e'] }) }),
    envelope('ListTasks', {
      pageSize: 1,
      pageToken: '',
      status: 'TASK_STATE_COMPLETED',
      statusTimestampAfter: '2020-01-01T00:00:00Z',
    }),
    envelope('GetTask', { id, historyLength: 1 }),
    envelope('CreateTaskPushNotificationConfig', { taskId: id, ...hook }),
    envelope('message/stream', { message: older, configuration: { blocking: true } }),
    envelope('tasks/pushNotificationConfig/set', { taskId: id, pushNotificationConfig: hook }),
    envelope('tasks/send', { message: older, sessionId: 's' }),
  ]
  const damage = (value, [step, ...rest]: number[], junk) => {
    const keys = value && typeof value === 'object' ? Object.keys(value) : []
    if (step === undefined || keys.length === 0) return junk
    const key = keys[step % keys.length]
    return Object.assign(structuredClone(value), { [key]: damage(value[key], rest, junk) })
  }
  const steps = fc.array(fc.nat(11), { maxLength: 5, size: 'max' })
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...valid),
      steps,
      fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }),
      async (request, path, junk) => {
        const reply = await served.request('/a2a', { ...request, params: damage(request.params, path, junk) })
        const text = await reply.text()
        expect(reply.status).toBe(200)
        for (const { id, result, error } of text.startsWith('data:') ? eventsIn(text) : [JSON.parse(text)]) {
          expect(id).toBe(7)
          if (!result) expect([-32602, -32001, -32005]).toContain(error.code)
        }
      },
    ),
    { seed: 3, numRuns: 600 },
  )
})
