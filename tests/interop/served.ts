import { randomUUID } from 'node:crypto'
import { expect, vi } from 'vitest'
import { startCli } from '../support/cli.ts'
import { openDesk, PATIENCE } from '../support/desk.ts'

/** A desk whose team is served by `switchboard serve`, in a process of its own. The desk's workbench is the owner's. */
export async function serveDesk(setup, ...flags) {
  const desk = await openDesk(setup)
  const served = { url: '', process: undefined }
  const start = async () => {
    served.process = startCli(desk.dataDir, ['serve', desk.path, '--port', '0', '--json', '--trust', ...flags])
    await vi.waitFor(() => expect(served.process.output.stdout, served.process.output.stderr).toContain('\n'), PATIENCE)
    served.url = JSON.parse(served.process.output.stdout).url
  }
  await start()

  async function addCaller(name, terms = {}) {
    const token = desk.workbench.callers.add(name, terms)
    await desk.workbench.store.committed()
    const request = async (path, body = undefined, headers = {}, method = body ? 'POST' : 'GET') => {
      const all = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers }
      const response = await fetch(served.url + path, { method, headers: all, body: body && JSON.stringify(body) })
      const text = await response.text()
      const events = [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data))
      return { status: response.status, text, events, json: events[0] ?? (text ? JSON.parse(text) : undefined) }
    }
    const rpc = async (method, params, path = '/a2a') =>
      (await request(path, { jsonrpc: '2.0', id: 1, method, params })).json
    const send = (text, ids = {}, configuration = {}) =>
      rpc('SendMessage', { message: message(text, ids), configuration })
    return { token, request, rpc, send }
  }
  return Object.assign(desk, { served, startServing: start, addCaller })
}

export const message = (text, ids = {}) => ({ messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...ids })
