import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { onTestFinished } from 'vitest'
import { openDesk } from '../support/desk.ts'

export const CARD_PATH = '/.well-known/agent-card.json'

export async function listen(handler) {
  const server = createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => server.close().closeAllConnections()
  onTestFinished(close)
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close }
}

export function cardAt(url, more = {}) {
  return {
    name: 'Peer',
    description: 'Checks facts',
    version: '1.0.0',
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'check', name: 'Check', description: 'Checks one claim', tags: ['facts'] }],
    ...more,
  }
}

/**
 * An agent that answers by hand. `on` has a function for each JSON-RPC method or `GET path`; what it returns is the
 * result. `pages` gives what is served as it is, by path.
 */
export async function startPeer(on = {}, pages = (url): object => ({ [CARD_PATH]: cardAt(url) })) {
  const heard = []
  const { url, close } = await listen(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString()
    const { id, method = `${request.method} ${request.url}`, params } = text ? JSON.parse(text) : ({} as never)
    const json = (status, body) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    const frame = (result) => `data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`
    const write = (bytes) => {
      if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' })
      return new Promise((written) => response.write(bytes, written))
    }
    const send = (...results) => write(results.map(frame).join(''))
    const refuse = (code, message) => json(200, { jsonrpc: '2.0', id, error: { code, message } })
    const call = {
      method,
      params,
      path: request.url,
      headers: request.headers,
      response,
      json,
      frame,
      write,
      send,
      refuse,
    }
    heard.push(call)
    const page = request.method === 'GET' && pages(url)[request.url]
    if (page) return json(200, page)
    if (!on[method]) return text ? refuse(-32601, 'Method not found') : json(404, {})
    const result = await on[method](call)
    if (result && !response.headersSent) json(200, { jsonrpc: '2.0', id, result })
    else response.end()
  })
  return { url, close, heard, calls: (method) => heard.filter((call) => call.method === method) }
}

const ids = { taskId: 't1', contextId: 'c1' }

const statusOf = (state, text, metadata = undefined) => ({
  state: `TASK_STATE_${state}`,
  ...(text && { message: { messageId: text, role: 'ROLE_AGENT', parts: [{ text }], metadata } }),
})

/** Messages of A2A 1.0, all about one task. */
export const task = (state, answer = '', more = {}) => ({
  id: 't1',
  contextId: 'c1',
  status: statusOf(state, ''),
  ...(answer && { artifacts: [{ artifactId: 'a', parts: [{ text: answer }] }] }),
  ...more,
})
export const opened = { task: task('WORKING') }
export const status = (state, text = '', metadata = undefined) => ({
  statusUpdate: { ...ids, status: statusOf(state, text, metadata) },
})
export const chunk = (text, append = true) => ({
  artifactUpdate: { ...ids, artifact: { artifactId: 'a', parts: [{ text }] }, append },
})
export const never = () => new Promise(() => {})

/** A desk whose one agent is remote. */
export const deskFor = ({ url }, agent = {}, more = {}) => openDesk({ agents: { far: { url, ...agent } }, ...more })

export const claimsOf = (desk) => desk.sql(`select amount_nano as nano from entries where kind = 'claim'`)
export const journalText = (desk) => JSON.stringify(desk.sql('select * from journal'))
