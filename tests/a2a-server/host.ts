import { randomUUID } from 'node:crypto'
import { onTestFinished } from 'vitest'
import { Serving } from '../../main/server/serving.ts'
import { startServer } from '../../main/server/start-server.ts'
import { openDesk } from '../support/desk.ts'

export const message = (parts, more = {}) => ({
  messageId: randomUUID(),
  role: 'ROLE_USER',
  parts: typeof parts === 'string' ? [{ text: parts }] : parts,
  ...more,
})

export const envelope = (method, params = {}) => ({ jsonrpc: '2.0', id: 7, method, params })

export const eventsIn = (text) => [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data))

/** A desk whose team is served in this process, and a caller with a token. */
export async function host(setup, options = {}) {
  const desk = await openDesk(setup)
  desk.load()
  const server = await startServer({ host: '127.0.0.1', port: 0, parts: [] })
  const serving = new Serving(desk.workbench)
  onTestFinished(async () => {
    await serving.close()
    await server.close()
  })
  await serving.fix(server, { path: desk.path, allowOrigins: [], ...options })
  const token = desk.workbench.callers.add('ada')

  const request = (path, body = undefined, { headers = {}, ...init } = {} as RequestInit) =>
    fetch(server.url + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
      ...init,
    })
  const json = async (path, body = undefined, init = {}) => JSON.parse(await (await request(path, body, init)).text())
  const rpc = (method, params = {}, headers = {}) => json('/a2a', envelope(method, params), { headers })
  const journal = () => JSON.stringify(desk.sql('select * from journal'))
  return Object.assign(desk, { url: server.url, token, request, json, rpc, journal })
}
