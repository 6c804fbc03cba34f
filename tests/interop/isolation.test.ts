import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { asks, wonders } from '../support/desk.ts'
import { message, serveDesk } from './served.ts'

const V1 = { 'a2a-version': '1.0' }
const old = (ids) => ({
  kind: 'message',
  messageId: randomUUID(),
  role: 'user',
  parts: [{ kind: 'text', text: 'Mine' }],
  ...ids,
})
const early = { role: 'user', parts: [{ type: 'text', text: 'Mine' }] }
const hook = 'https://hooks.invalid/a2a'

/** Every way to name a task, as [path, body, headers, verb]. */
function attemptsOn(id) {
  const rpc = (path) => (method, params) => [path, { jsonrpc: '2.0', id: 1, method, params }]
  const [current, first] = [rpc('/a2a'), rpc('/v1/a2a/manager')]
  return [
    ...['GetTask', 'CancelTask', 'SubscribeToTask'].map((method) => current(method, { id })),
    ...['SendMessage', 'SendStreamingMessage'].map((method) =>
      current(method, { message: message('Mine', { taskId: id }) }),
    ),
    current('CreateTaskPushNotificationConfig', { taskId: id, url: hook }),
    current('ListTaskPushNotificationConfigs', { taskId: id }),
    ...['Get', 'Delete'].map((verb) => current(`${verb}TaskPushNotificationConfig`, { taskId: id, id: 'hook' })),
    ...['tasks/get', 'tasks/cancel', 'tasks/resubscribe', 'tasks/pushNotificationConfig/list'].map((method) =>
      current(method, { id }),
    ),
    ...['message/send', 'message/stream'].map((method) => current(method, { message: old({ taskId: id }) })),
    current('tasks/pushNotificationConfig/set', { taskId: id, pushNotificationConfig: { url: hook } }),
    ...['tasks/get', 'tasks/cancel'].map((method) => first(method, { id })),
    [`/v1/a2a/manager/tasks/${id}/stream`],
    [`REST/tasks/${id}`, undefined, V1],
    [`REST/tasks/${id}:cancel`, {}, V1],
    [`REST/tasks/${id}:subscribe`, {}, V1],
    [`REST/tasks/${id}/pushNotificationConfigs`, undefined, V1],
    ['REST/message:send', { message: message('Mine', { taskId: id }) }, V1],
  ]
}

async function twoCallers() {
  const desk = await serveDesk({
    agents: { manager: { connections: ['a'] }, a: {} },
    scripts: { manager: (heard) => (heard.prompt.includes('Book') ? asks('a')(heard) : undefined), a: wonders('Day?') },
  })
  const [alpha, beta] = [await desk.addCaller('alpha'), await desk.addCaller('beta')]
  const card = (await alpha.request('/.well-known/agent-card.json', undefined, V1)).json
  const rest = new URL(card.supportedInterfaces.find(({ protocolBinding }) => protocolBinding === 'HTTP+JSON').url)
    .pathname
  return { desk, alpha, beta, rest }
}

test("in every dialect, another's task, and a task under one's own, look the same as none", async () => {
  const { desk, alpha, beta, rest } = await twoCallers()
  const { task } = (await alpha.send('Book the secret room')).result
  const [inner] = (await desk.settled(desk.workbench.runs.list({ limit: 1 })[0].runId)).waiting
  const outcomes = async (caller, id) => {
    const results = []
    for (const [path, ...more] of attemptsOn(id)) {
      const { status, text } = await caller.request(path.replace('REST', rest), ...more)
      results.push([status, text.replaceAll(id, 'ID')])
    }
    return results
  }
  const absent = await outcomes(beta, randomUUID())
  for (const [status, text] of absent) expect(status === 404 || text.includes('-32001'), text).toBe(true)
  expect(await outcomes(beta, task.id)).toEqual(absent)
  expect(await outcomes(alpha, inner.id)).toEqual(absent)
  expect((await alpha.rpc('GetTask', { id: inner.id }, '/agents/a/a2a')).error.code).toBe(-32001)

  // In the early dialect the client may choose the id, so this opens a task of the caller's own, or is refused.
  for (const method of ['tasks/send', 'tasks/sendSubscribe']) {
    expect(JSON.stringify(await beta.rpc(method, { id: task.id, message: early }, '/v1/a2a/manager'))).not.toMatch(
      /secret|Day\?|Heard/,
    )
  }
  expect((await alpha.send('Friday', { taskId: task.id })).result.task.artifacts[0].parts).toEqual([
    { text: 'Heard Friday' },
  ])
})

test("a caller lists only its own tasks, and another's context gives it nothing", async () => {
  const { desk, alpha, beta, rest } = await twoCallers()
  const { contextId } = (await alpha.send('The secret')).result.task
  const owners = await desk.run('The secret of the owner')
  expect((await beta.rpc('ListTasks', {})).result).toMatchObject({ tasks: [], totalSize: 0 })
  expect((await beta.request(`${rest}/tasks?contextId=${contextId}`, undefined, V1)).json).toMatchObject({ tasks: [] })

  const before = desk.server.requests.length
  for (const id of [contextId, owners.contextId]) {
    await beta.send('Repeat it', { contextId: id })
    await beta.rpc('message/send', { message: old({ contextId: id }) })
    await beta.rpc('tasks/send', { sessionId: id, message: early }, '/v1/a2a/manager')
  }
  expect(desk.server.requests).toHaveLength(before + 6)
  expect(JSON.stringify(desk.server.requests.slice(before))).not.toContain('secret')
  await alpha.send('Go on', { contextId })
  expect(
    desk.server.requests
      .at(-1)
      .body.messages.slice(1)
      .map(({ content }) => content),
  ).toEqual(['The secret', 'manager is done', 'Go on'])
  expect((await alpha.rpc('ListTasks', { contextId })).result.totalSize).toBe(2)
})

test("another Switchboard finds our card's signature valid", async () => {
  const desk = await serveDesk({ agents: { a: {} } })
  expect((await desk.workbench.remotes.inspect(desk.served.url)).signature).toBe('valid')
})
