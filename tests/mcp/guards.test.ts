import { expect, test, vi } from 'vitest'
import { envelope, host } from '../a2a-server/host.ts'
import { startCli } from '../support/cli.ts'
import { gate, PATIENCE, replies, runsModule, wonders } from '../support/desk.ts'
import { overHttp, overStdio } from './clients.ts'

const ACCEPT = { accept: 'application/json, text/event-stream' }
const pipeTo = (to) => Object.fromEntries([['then', [{ to }]]])

test('a skill that could lead to a model is no raw tool, and only what cannot write is called read-only', async () => {
  const desk = await host({
    agents: {
      plain: replies('a', { connections: [{ to: 'brain' }] }),
      piped: replies('a', pipeTo('relay')),
      delegating: runsModule('m.mjs', { connections: [{ to: 'relay' }] }),
      feeding: replies('a', pipeTo('worker')),
      worker: runsModule('m.mjs', { expose: false }),
      relay: { model: 'none', connections: [{ to: 'brain' }], expose: false },
      brain: { expose: false },
    },
    files: { 'm.mjs': `export default () => 'done'` },
  })
  const { client, call } = await overHttp(desk)
  const raw = (await client.listTools()).tools.filter(({ name }) => !/^ask_|_task$/.test(name))
  expect(raw.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['plain_reply', true],
    ['feeding_reply', false],
  ])
  await expect(call('piped_reply', { text: 'x' })).rejects.toThrow('no tool')
  expect((await call('feeding_reply', { text: 'x' })).structuredContent.text).toBe('done')
  expect(desk.server.requests).toEqual([])
})

test('a caller has only its own agents, handles and sessions', async () => {
  const desk = await host({ agents: { one: {}, two: {} }, scripts: { one: wonders('Which?') } })
  const ada = await overHttp(desk, { era: 2025 })
  const token = desk.workbench.callers.add('bob', { agents: ['one'] })
  const bob = await overHttp(desk, { token })
  expect(await bob.names()).toEqual(['ask_one', 'check_task', 'cancel_task'])
  await expect(bob.call('ask_two', { message: 'Go' })).rejects.toThrow('no tool')

  const { handle, question } = (await ada.call('ask_one', { message: 'Go' })).structuredContent
  expect(question).toBe('Which?')
  for (const [name, more] of [['check_task'], ['cancel_task'], ['ask_one', { message: 'Mine' }]]) {
    const refused = await bob.call(name, { handle, ...more })
    expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('There is no task') }] })
  }
  const headers = { ...ACCEPT, authorization: `Bearer ${token}`, 'mcp-session-id': ada.transport.sessionId }
  expect((await desk.request('/mcp', envelope('tools/list'), { headers })).status).toBe(404)
  expect((await ada.call('cancel_task', { handle })).structuredContent.state).toBe('canceled')
})

test('a task that waits for the owner gives a handle to check on, and never the draft', async () => {
  const desk = await host({ agents: { writer: { approve: true } }, scripts: { writer: () => ({ text: 'Secret' }) } })
  const { call } = await overHttp(desk, { elicit: () => expect.unreachable() })
  const progress = []
  const waiting = await call('ask_writer', { message: 'Go' }, { onprogress: (step) => progress.push(step) })
  const { handle, waitingFor } = waiting.structuredContent
  const forced = await call('ask_writer', { message: 'approve', handle })
  expect([waitingFor, forced.isError]).toEqual(['owner', true])
  expect(JSON.stringify([waiting, progress, forced, await call('check_task', { handle })])).not.toContain('Secret')

  await desk.answer(desk.sql('select id from tasks')[0], { kind: 'approve' })
  expect((await call('check_task', { handle })).structuredContent).toMatchObject({ state: 'completed', text: 'Secret' })
})

test('a bad token, origin, body or rate is refused with its status', async () => {
  const desk = await host({ agents: { one: replies('a') } })
  const status = async (body, headers = {}) =>
    (await desk.request('/mcp', body, { headers: { ...ACCEPT, ...headers } })).status
  const list = envelope('tools/list')
  expect(await status(list, { authorization: 'Bearer wrong' })).toBe(401)
  expect(await status(list, { origin: 'http://localhost:1' })).toBe(403)
  expect([await status('{'), await status([list]), await status(''), await status(undefined)]).toEqual([
    400, 400, 400, 405,
  ])
  expect(desk.journal()).toContain('unreadable')
  desk.workbench.callers.change('ada', { rate: 0.001 })
  expect([await status(list), await status(list)]).toEqual([200, 429])
})

test('over stdio a token brings its terms, and its revocation ends a call that is open', async () => {
  const never = gate()
  const desk = await host({
    agents: { one: {}, two: {} },
    scripts: { one: () => ({ text: 'a', until: never.promise }) },
  })
  const token = desk.workbench.callers.add('bob', { agents: ['one'], dailyBudgetNano: 1 })
  const { call, names } = await overStdio(desk, { token, era: 2025 })
  expect(await names()).not.toContain('ask_two')
  expect((await call('ask_one', { message: 'Go' })).structuredContent.reason).toContain('funds')
  expect(desk.server.requests).toEqual([])

  desk.workbench.callers.change('bob', { dailyBudgetNano: 5e9 })
  await desk.workbench.store.committed()
  const open = call('ask_one', { message: 'Go' })
  await vi.waitFor(() => expect(desk.server.requests).toHaveLength(1), PATIENCE)
  desk.workbench.callers.revoke('bob')
  expect((await open).content[0].text).toContain('revoked')
  await expect(names()).rejects.toThrow('revoked')
  const again = await startCli(desk.dataDir, ['mcp', desk.path], { SWITCHBOARD_TOKEN: token }).done
  expect(again).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('revoked') })
})

test('a client that leaves stdio takes its open call with it', async () => {
  const never = gate()
  const desk = await host({ agents: { one: {} }, scripts: { one: () => ({ text: 'a', until: never.promise }) } })
  const { call, client } = await overStdio(desk, { era: 2025 })
  const open = expect(call('ask_one', { message: 'Go' })).rejects.toThrow()
  await vi.waitFor(() => expect(desk.server.requests).toHaveLength(1), PATIENCE)
  await client.close()
  await open
  await vi.waitFor(() => expect(desk.sql('select state from tasks')).toEqual([{ state: 'canceled' }]), PATIENCE)
})
