import { expect, test, vi } from 'vitest'
import { PATIENCE } from '../support/desk.ts'
import { CARD_PATH, cardAt, deskFor, never, startPeer, task } from './peer.ts'

const PDF = { raw: 'JVBERi0xLjc=', mediaType: 'application/pdf' }

const earlyCard = (streaming) => (url) => ({
  '/.well-known/agent.json?agentId=abc': {
    name: 'Research Bot',
    url: `${url}/v1/a2a/abc`,
    version: '1.0',
    capabilities: { streaming },
    skills: [{ id: 'web_research', name: 'Web Research' }],
  },
})

test('the flat early form: x-api-key, a flat file, a string status and artifacts with content', async () => {
  const artifacts = [{ type: 'text', content: '• One\n• Two', mimeType: 'text/plain' }]
  const peer = await startPeer(
    { 'tasks/send': () => ({ taskId: 'x', status: 'completed', artifacts }) },
    earlyCard(false),
  )
  const desk = await deskFor({ url: `${peer.url}/v1/a2a/abc` }, { tokenEnv: 'KEY' }, { env: { KEY: 'early-key' } })
  expect((await desk.run('Summarize', { attachments: [PDF] })).text).toBe('• One\n• Two')
  const [{ headers, params }] = peer.calls('tasks/send')
  expect(headers).toMatchObject({ 'x-api-key': 'early-key', authorization: 'Bearer early-key' })
  const file = { type: 'file', mimeType: PDF.mediaType, data: PDF.raw, file: { bytes: PDF.raw } }
  expect(params.message).toMatchObject({ role: 'user', parts: [{ type: 'text', text: 'Summarize' }, file] })
})

test('the nested early form: a question, then the answer in status.message', async () => {
  const said = (state, text) => ({ state, message: { role: 'agent', parts: [{ type: 'text', text }] } })
  const reply = ({ params: { id, message } }) => ({
    id,
    status: message.parts[0].text === 'Go' ? said('input-required', 'Where?') : said('completed', 'Booked'),
  })
  const peer = await startPeer({ 'tasks/send': reply }, earlyCard(false))
  const desk = await deskFor({ url: `${peer.url}?agentId=abc` })
  expect((await desk.answer((await desk.run()).waiting[0], 'Oslo')).text).toBe('Booked')
  const [first, second] = peer.calls('tasks/send').map(({ params: { id, sessionId } }) => ({ id, sessionId }))
  expect(second).toEqual(first)
})

test('an early stream is taken up again at its own address, where there is no tasks/get', async () => {
  const piece = (text, append) => ({ id: 'x', artifact: { index: 0, append, parts: [{ type: 'text', text }] } })
  const peer = await startPeer(
    {
      'tasks/sendSubscribe': ({ send }) => send({ taskId: 'x', status: 'working' }, piece('One ', false)),
      'GET /v1/a2a/abc/tasks/x/stream': ({ send }) =>
        send(piece('One ', false), piece('two', true), { id: 'x', status: { state: 'completed' }, final: true }),
    },
    earlyCard(true),
  )
  expect((await (await deskFor({ url: `${peer.url}/.well-known/agent.json?agentId=abc` })).run()).text).toBe('One two')
})

test('an early task that never replied is canceled by the id that we gave it', async () => {
  const peer = await startPeer(
    { 'tasks/send': never, 'tasks/cancel': ({ params }) => ({ ...params, status: 'canceled' }) },
    earlyCard(false),
  )
  const desk = await deskFor({ url: `${peer.url}/v1/a2a/abc` })
  const runId = await desk.start('Go')
  await vi.waitFor(() => expect(peer.calls('tasks/send')).toHaveLength(1), PATIENCE)
  await desk.restart()
  await desk.workbench.runs.stop(runId)
  await desk.restart()
  expect(peer.calls('tasks/cancel').map(({ params }) => params.id)).toEqual([peer.calls('tasks/send')[0].params.id])
})

test('a card from agent/getCard, and a result with a message and sources', async () => {
  const sources = [{ title: 'Qubits', url: 'https://example.com/q' }]
  const only =
    (result) =>
    ({ path, json }) =>
      path === '/jsonrpc' ? result : json(404, {})
  const message = { role: 'agent', parts: [{ kind: 'text', text: 'Findings' }] }
  const peer = await startPeer(
    {
      'agent/getCard': only({ name: 'Researcher', capabilities: { streaming: false }, skills: [{ id: 'web-search' }] }),
      'message/send': only({ taskId: 'x', status: { state: 'completed' }, message, sources }),
    },
    () => ({}),
  )
  const run = await (await deskFor(peer)).run()
  expect(run.text).toBe('Findings\n\nSources:\n- Qubits: https://example.com/q')
  expect(run.root.artifacts[0].data).toEqual({ sources })
})

test('a card without a version is tried in each older dialect, and the job runs once', async () => {
  const peer = await startPeer(
    { 'tasks/send': () => ({ id: 'x', status: { state: 'completed', message: 'Done' } }) },
    (url) => ({
      '/.well-known/agent.json': { name: 'Old', url },
    }),
  )
  expect((await (await deskFor(peer)).run()).text).toBe('Done')
  expect(peer.calls('tasks/send')).toHaveLength(1)
})

test('a card that says 0.3 for an agent that speaks 1.0 gets a diagnosis, and `dialect` mends it', async () => {
  const peer = await startPeer(
    {
      SendMessage: () => ({ task: task('COMPLETED', 'Done') }),
      GetTask: ({ refuse }) => refuse(-32001, 'Task not found'),
    },
    (url) => ({
      [CARD_PATH]: cardAt(url, { supportedInterfaces: undefined, url, protocolVersion: '0.3.0', capabilities: {} }),
    }),
  )
  const desk = await deskFor(peer)
  const run = await desk.run()
  expect(run.root.statusText).toMatch(/called in A2A 0\.3.*speaks 1\.0.*did not run.*"dialect" to "1\.0"/)
  expect(peer.calls('SendMessage')).toEqual([])
  expect(run.root.claims).toBeUndefined()
  desk.team.agents.far.dialect = '1.0'
  desk.save()
  expect((await desk.run()).text).toBe('Done')
  expect(peer.calls('SendMessage')).toHaveLength(1)
})

test('a reply in another dialect than was asked for is used, with a finding', async () => {
  const result = {
    kind: 'task',
    id: 't',
    status: { state: 'completed' },
    artifacts: [{ artifactId: 'a', parts: [{ kind: 'text', text: 'Done' }] }],
  }
  const desk = await deskFor(await startPeer({ SendStreamingMessage: () => result }))
  expect((await desk.run()).text).toBe('Done')
  const [{ findings }] = desk.sql(`select fact -> 'findings' as findings from journal where findings is not null`)
  expect(JSON.parse(findings).map(({ section }) => section)).toEqual(['3.2.3', '4.1.3'])
})
