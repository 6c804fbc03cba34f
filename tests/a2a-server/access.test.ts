import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { expect, test } from 'vitest'
import { replies } from '../support/desk.ts'
import { envelope, host, message } from './host.ts'

const agents = { a: replies('A'), b: replies('B'), c: replies('C') }
const hello = () => envelope('SendMessage', { message: message('Hello') })
const as = (token, more = {}) => ({ headers: { authorization: token && `Bearer ${token}` }, ...more })

test('a stranger is refused before its body is read, but may ask for the card', async () => {
  const served = await host({ agents })
  const unfinished = request(`${served.url}/a2a`, { method: 'POST', headers: { 'content-length': 1e6 } })
  unfinished.write('{')
  const [reply] = await once(unfinished, 'response')
  expect([reply.statusCode, reply.headers['www-authenticate']]).toEqual([401, 'Bearer realm="Switchboard"'])
  unfinished.destroy()
  expect(await served.json('/a2a', hello(), as('wrong'))).toMatchObject({ id: 7, error: { code: -32000 } })
  expect((await served.json('/a2a', envelope('agent/getCard'), as(''))).result.name).toBe('A')
  expect(served.journal()).toBe('[]')
})

test('a token is held to its agents and its rate', async () => {
  const served = await host({ agents })
  const limited = served.workbench.callers.add('limited', { agents: ['b'] })
  expect((await served.request('/agents/a/a2a', hello(), as(limited))).status).toBe(403)
  expect((await served.request('/agents/b/a2a', hello(), as(limited))).status).toBe(200)
  const slow = served.workbench.callers.add('slow', { rate: 0.001 })
  expect((await served.request('/a2a', hello(), as(slow))).status).toBe(200)
  const refused = await served.request('/agents/a/rest/tasks', undefined, as(slow))
  expect([refused.status, refused.headers.has('retry-after')]).toEqual([429, true])
})

test('where it is allowed, no token is the caller "anonymous", and a wrong one is still refused', async () => {
  const served = await host({ agents }, { anonymous: true })
  expect((await served.request('/a2a', hello(), as(''))).status).toBe(200)
  expect((await served.request('/a2a', hello(), as('wrong'))).status).toBe(401)
  expect(served.sql('select caller from tasks')).toEqual([{ caller: 'caller:anonymous' }])
  expect(await served.json('/.well-known/agent-card.json')).not.toHaveProperty('securityRequirements')
})

test('pages from an allowed origin may call the agents, and reach nothing else', async () => {
  const served = await host({ agents }, { allowOrigins: ['http://localhost:5173/'] })
  const origin = 'http://localhost:5173'
  const seen = ({ status, headers }) => [status, headers.get('access-control-allow-origin')]
  const preflight = await served.request('/a2a', undefined, {
    method: 'OPTIONS',
    headers: { origin, authorization: '', 'access-control-request-headers': 'x-api-key' },
  })
  expect([...seen(preflight), preflight.headers.get('access-control-allow-headers')]).toEqual([
    204,
    origin,
    'x-api-key',
  ])
  expect(seen(await served.request('/a2a', hello(), { headers: { origin } }))).toEqual([200, origin])
  expect(seen(await served.request('/a2a', hello(), { headers: { origin, authorization: '' } }))).toEqual([401, origin])
  expect(seen(await served.request('/a2a', hello(), { headers: { origin: 'http://localhost:5174' } }))).toEqual([
    403,
    null,
  ])
  expect(seen(await served.request('/rpc', undefined, { headers: { origin } }))).toEqual([403, null])
})

test('only an admin changes connections, and the team file follows', async () => {
  const served = await host({ agents })
  const path = '/v1/agents/a/preferred-connections'
  const admin = served.workbench.callers.add('admin', { admin: true, agents: ['a', 'b'] })
  const post = async (preferredAgentId, usageComments, token = admin) =>
    (await served.request(path, { preferredAgentId, usageComments }, as(token))).status
  expect([await post('b', '', served.token), await post('c', ''), await post('a', '')]).toEqual([403, 403, 400])
  expect([await post('b', 'First'), await post('b', 'For: "bees"')]).toEqual([200, 200])
  expect(await served.json(path)).toEqual({
    data: [{ agentId: 'a', preferredAgentId: 'b', usageComments: 'For: "bees"' }],
  })
  expect(readFileSync(served.path, 'utf8')).toContain('bees')
  const remove = async () => (await served.request(`${path}/b`, undefined, as(admin, { method: 'DELETE' }))).status
  expect([await remove(), await remove()]).toEqual([200, 404])
  expect(served.load().team.agents.a.connections).toEqual([])
})
