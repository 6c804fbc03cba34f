import { expect, test } from 'vitest'
import { asks, replies } from '../support/desk.ts'
import { serveDesk } from './served.ts'

// Requests in the forms that other platforms' documentation shows, with nothing added: no version header, no messageId.

async function serve() {
  const desk = await serveDesk({
    entry: 'agent_abc123',
    agents: {
      agent_abc123: replies('Got: {{text}}', { name: 'Research Bot' }),
      agent_manager: {},
      agent_researcher: {},
      outside: { url: 'http://127.0.0.1:9/agent', model: undefined, instructions: undefined, expose: false },
    },
    scripts: { agent_manager: asks('agent_researcher') },
  })
  const caller = await desk.addCaller('reader', { admin: true })
  const withKey = (path, body = undefined) =>
    caller.request(path, body, { authorization: '', 'x-api-key': caller.token })
  return { desk, caller, withKey }
}

const call = (method, parts) => ({
  jsonrpc: '2.0',
  id: 'req_001',
  method,
  params: { message: { role: 'user', parts } },
})

test('the early dialect: card, send, a file, a stream', async () => {
  const { desk, withKey } = await serve()
  const card = await (await fetch(`${desk.served.url}/.well-known/agent.json?agentId=agent_abc123`)).json()
  expect(card).toMatchObject({
    name: 'Research Bot',
    url: `${desk.served.url}/v1/a2a/agent_abc123`,
    capabilities: { streaming: true },
    skills: [{ id: 'reply', inputSchema: { text: { type: 'string' } } }],
  })

  const text = { type: 'text', text: 'Summarize https://news.invalid/latest' }
  expect((await withKey('/v1/a2a/agent_abc123', call('tasks/send', [text]))).json).toMatchObject({
    jsonrpc: '2.0',
    id: 'req_001',
    result: {
      taskId: expect.any(String),
      status: 'completed',
      artifacts: [{ type: 'text', content: `Got: ${text.text}`, mimeType: 'text/plain' }],
    },
  })
  const file = { type: 'file', mimeType: 'application/pdf', data: btoa('%PDF-1.4') }
  expect((await withKey('/v1/a2a/agent_abc123', call('tasks/send', [text, file]))).json.result.status).toBe('completed')

  const { taskId } = (await withKey('/v1/a2a/agent_abc123', call('tasks/sendSubscribe', [text]))).json.result
  expect((await withKey(`/v1/a2a/agent_abc123/tasks/${taskId}/stream`)).text).toMatch(/^data: [\s\S]*completed/m)
})

test('a preferred connection that is posted is used, and the outside agents are listed', async () => {
  const { desk, caller, withKey } = await serve()
  const connection = {
    preferredAgentId: 'agent_researcher',
    usageComments: 'Use for web research and summarization tasks',
  }
  // curl -d without a Content-Type labels its JSON as a form.
  const headers = { authorization: '', 'x-api-key': caller.token, 'content-type': 'application/x-www-form-urlencoded' }
  expect(
    (await caller.request('/v1/agents/agent_manager/preferred-connections', connection, headers)).status,
  ).toBeLessThan(300)
  const { result } = (await withKey('/v1/a2a/agent_manager', call('tasks/send', [{ type: 'text', text: 'Write' }])))
    .json
  expect(result.artifacts[0].content).toBe('agent_researcher is done')
  expect(desk.requestsOf('agent_manager')[0].body.tools[0].function.description).toContain(connection.usageComments)
  expect((await withKey('/v1/agents/external')).text).toContain('http://127.0.0.1:9/agent')
})

test('agent/getCard, and 0.3 sends', async () => {
  const { desk, caller } = await serve()
  const card = { name: 'Research Bot', capabilities: { streaming: true }, skills: [{ id: 'reply' }] }
  expect(await (await fetch(`${desk.served.url}/.well-known/agent.json`)).json()).toMatchObject(card)
  expect((await caller.rpc('agent/getCard')).result).toMatchObject(card)
  const message = { kind: 'message', messageId: 'm1', role: 'user', parts: [{ kind: 'text', text: 'tides' }] }
  expect((await caller.rpc('message/send', { message })).result).toMatchObject({
    kind: 'task',
    status: { state: 'completed' },
  })
  expect((await caller.rpc('message/send', { topic: 'tides' })).error).toMatchObject({
    code: -32602,
    message: expect.stringContaining('message'),
  })
})

test('a 1.0 body with no version header is taken as 1.0', async () => {
  const { caller } = await serve()
  const params = { message: { messageId: '...', role: 'ROLE_USER', parts: [{ text: 'hello' }] } }
  const { events } = await caller.request('/a2a', { jsonrpc: '2.0', id: '...', method: 'SendStreamingMessage', params })
  expect(events.map(({ id, result }) => [id, ...Object.keys(result)].join(' '))).toEqual([
    '... task',
    '... statusUpdate',
    '... artifactUpdate',
    '... statusUpdate',
  ])
  expect(events.at(-1).result.statusUpdate.status.state).toBe('TASK_STATE_COMPLETED')
})
