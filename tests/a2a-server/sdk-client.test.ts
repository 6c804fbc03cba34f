import { hash } from 'node:crypto'
import {
  CancelTaskRequest,
  GetTaskRequest,
  ListTasksRequest,
  SendMessageRequest,
  Task,
  TaskPushNotificationConfig,
  TaskState,
} from '@a2a-js/sdk'
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client'
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc'
import { TaskNotCancelableError, TaskNotFoundError, UnsupportedOperationError } from '@a2a-js/sdk/errors'
import { describe, expect, test, vi } from 'vitest'
import { COST_EXTENSION } from '../../agents/domain/serving.ts'
import { gate, PATIENCE, replies, runsModule, wonders } from '../support/desk.ts'
import { host, message } from './host.ts'

const legacyCompat = { enabled: true }
const FORMS = {
  'JSON-RPC': { transport: () => new JsonRpcTransportFactory(), card: 'agent-card.json' },
  'HTTP+JSON': { transport: () => new RestTransportFactory(), card: 'agent-card.json' },
  gRPC: { transport: () => new GrpcTransportFactory(), card: 'agent-card.json' },
  '0.3 HTTP+JSON': { transport: () => new RestTransportFactory({ legacyCompat }), card: 'agent.json' },
  '0.3 JSON-RPC': { transport: () => new JsonRpcTransportFactory({ legacyCompat }), card: 'agent.json' },
}

const send = (parts, ids = {}, configuration = undefined) =>
  SendMessageRequest.fromJSON({ message: message(parts, ids), configuration })
const plain = (task) => JSON.parse(JSON.stringify(Task.toJSON(task)))

describe.each(Object.entries(FORMS))('the official client, over %s', (form, { transport, card }) => {
  async function connect(subject, setup = {}) {
    const served = await host(
      { agents: { entry: replies('Not me'), subject }, ...setup },
      { grpcPort: 0, privateWebhooks: true },
    )
    const factory = new ClientFactory({
      transports: [transport()],
      cardResolver: new DefaultAgentCardResolver({ legacyCompat }),
    })
    const client = await factory.createFromUrl(`${served.url}/agents/subject/`, `.well-known/${card}`)
    expect(client.protocolVersion).toBe(form.startsWith('0.3') ? '0.3' : '1.0')
    const auth = { serviceParameters: { Authorization: `Bearer ${served.token}` } }
    return { served, client, auth }
  }

  test('sends text, data and files of up to 20 MB, and gets parts of each kind back', async () => {
    // The official gRPC client takes no reply over 4 MB, so only a digest of the large file comes back.
    const echo = `import { hash } from 'node:crypto'
      export default (_, task) => task.artifact({
        parts: task.message.parts.map((part) => (part.mediaType === 'a/large' ? { text: hash('sha256', part.raw) } : part)),
      })`
    const { client, auth } = await connect(runsModule('echo.mjs'), { files: { 'echo.mjs': echo } })
    const raw = Buffer.alloc(20 * 1024 * 1024, 'PDF\xff', 'latin1').toString('base64')
    const parts = [
      { text: 'Grüße 👋' },
      { data: { rows: [1, null] } },
      { raw: '+/8=', ...(form !== '0.3 HTTP+JSON' && { filename: 'a.pdf' }), mediaType: 'application/pdf' },
    ]
    const task = plain(await client.sendMessage(send([...parts, { raw, mediaType: 'a/large' }]), auth))
    expect(task.artifacts[0].parts).toEqual([...parts, { text: hash('sha256', raw) }])
    expect(task.history).toBeUndefined()
  })

  test('streams to a question, answers it, and reads the history and the cost', async () => {
    const { served, client, auth } = await connect({}, { scripts: { subject: wonders('Which day?') } })
    const events = (await Array.fromAsync(client.sendMessageStream(send('Book it'), auth))).map(
      ({ payload }) => payload,
    )
    expect(events[0].$case).toBe('task')
    expect(events.at(-1).value).toMatchObject({ status: { state: TaskState.TASK_STATE_INPUT_REQUIRED } })
    const { id } = plain(events[0].value)

    const withCost = { serviceParameters: { ...auth.serviceParameters, 'A2A-Extensions': COST_EXTENSION } }
    const done = plain(await client.sendMessage(send('Friday', { taskId: id }), withCost))
    expect(done.artifacts[0].parts.map(({ text }) => text).join('')).toBe('Heard Friday')
    expect(Math.round(done.metadata[COST_EXTENSION].costUsd * 1e9)).toBe(served.server.billedNano())
    const { history } = plain(await client.getTask(GetTaskRequest.fromJSON({ id, historyLength: 2 }), auth))
    expect(history.map(({ parts }) => parts[0].text)).toEqual(['Which day?', 'Friday'])
    await expect(client.sendMessage(send('Again', { taskId: id }), auth)).rejects.toThrow(UnsupportedOperationError)
  })

  test('subscribes to a working task and cancels it', async () => {
    const { client, auth } = await connect(
      {},
      { scripts: { subject: () => ({ text: 'Slowly', until: gate().promise }) } },
    )
    const { id } = plain(await client.sendMessage(send('Go', {}, { returnImmediately: true }), auth))
    const stream = client.resubscribeTask({ id, tenant: '' }, auth)
    await stream.next()
    const cancel = () => client.cancelTask(CancelTaskRequest.fromJSON({ id }), auth)
    expect(plain(await cancel()).status.state).toBe('TASK_STATE_CANCELED')
    expect((await Array.fromAsync(stream)).at(-1).payload.value).toMatchObject({
      status: { state: TaskState.TASK_STATE_CANCELED },
    })
    await expect(cancel()).rejects.toThrow(TaskNotCancelableError)
    await expect(client.getTask(GetTaskRequest.fromJSON({ id: 'none' }), auth)).rejects.toThrow(TaskNotFoundError)
  })

  test('keeps push configs, with their credentials out of the journal', async () => {
    const { served, client, auth } = await connect(replies('Hi'))
    const { id: taskId } = plain(await client.sendMessage(send('Go'), auth))
    const authentication = { scheme: 'Bearer', credentials: 'hook-credential' }
    const config = { taskId, id: 'one', url: `${served.url}/hook?key=in-query`, token: 'z#z', authentication }
    const ids = { taskId, id: 'one', tenant: '' }
    const list = () => client.listTaskPushNotificationConfig({ ...ids, pageSize: 0, pageToken: '' }, auth)
    await client.createTaskPushNotificationConfig(TaskPushNotificationConfig.fromJSON(config), auth)
    expect(await client.getTaskPushNotificationConfig(ids, auth)).toMatchObject(config)
    expect((await list()).configs).toHaveLength(1)
    await client.deleteTaskPushNotificationConfig(ids, auth)
    expect((await list()).configs).toEqual([])
    expect(served.journal()).toContain('/hook')
    expect(served.journal()).not.toMatch(new RegExp(`hook-credential|z#z|in-query|${served.token}`))
  })

  test('gets the extended card and a direct reply, and nothing without a token', async () => {
    const files = { 'hi.mjs': 'export default ({ text }, task) => task.reply("Hi " + text)' }
    const { client, auth } = await connect(runsModule('hi.mjs'), { files })
    expect((await client.getAgentCard(auth)).capabilities.extensions.at(-1).params).toMatchObject({ name: 'ada' })
    expect(await client.sendMessage(send('Ada'), auth)).toMatchObject({
      messageId: expect.any(String),
      parts: [{ content: { value: 'Hi Ada' } }],
    })
    await expect(client.sendMessage(send('Eve'))).rejects.toThrow(/token/)
  })

  test("a revoked token's open stream ends, and its task goes on", async () => {
    const held = gate()
    const { served, client, auth } = await connect(
      {},
      { scripts: { subject: () => ({ text: 'Slowly', until: held.promise }) } },
    )
    const stream = client.sendMessageStream(send('Go'), auth)
    await stream.next()
    served.workbench.callers.revoke('ada')
    await expect(Array.fromAsync(stream)).rejects.toThrow()
    held.resolve()
    await vi.waitFor(() => expect(served.sql('select state from tasks')).toEqual([{ state: 'completed' }]), PATIENCE)
  })

  test.runIf(!form.startsWith('0.3'))('lists tasks by the page, newest first', async () => {
    const { client, auth } = await connect(replies('{{text}}'))
    const sent = []
    for (const text of ['a', 'b', 'c']) sent.unshift(plain(await client.sendMessage(send(text), auth)).id)
    const page = (pageToken) =>
      client.listTasks(ListTasksRequest.fromJSON({ pageSize: 2, pageToken, status: 'TASK_STATE_COMPLETED' }), auth)
    const first = await page('')
    const second = await page(first.nextPageToken)
    expect([...first.tasks, ...second.tasks].map(({ id }) => id)).toEqual(sent)
    expect(second).toMatchObject({ nextPageToken: '', totalSize: 3 })
  })
})

test('a page of tasks with large files ends early, and the next one goes on from there', async () => {
  const served = await host({ agents: { a: replies('Read') } })
  const parts = [{ text: 'Read this' }, { raw: 'A'.repeat(9_000_000) }]
  for (let n = 0; n < 3; n++) await served.rpc('SendMessage', { message: message(parts) })
  const first = (await served.rpc('ListTasks')).result
  const second = (await served.rpc('ListTasks', { pageToken: first.nextPageToken })).result
  expect([first.tasks.length, second.tasks.length, second.nextPageToken]).toEqual([2, 1, ''])
})
