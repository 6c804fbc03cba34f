import { once } from 'node:events'
import { createServer } from 'node:http'
import { setImmediate } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { openDesk } from '../support/desk.ts'
import { type Answer, STREAMS } from './vendor-streams.ts'

export const KEY = 'made-up-key'

export interface Scripted extends Answer {
  refuse?: { status: number; body: object; headers?: Record<string, string> }
  /** Changes the answer's events before they are sent. */
  edit?: (events: object[]) => object[]
  byteByByte?: boolean
  /** After the events, the stream stays open or its socket is destroyed. */
  end?: 'never' | 'drop'
}

/** A vendor's server on loopback. `script` answers each call; without `counted` it cannot count a request's tokens. */
export async function startVendorServer(provider: string, script: (heard) => Scripted, counted?: number) {
  const requests = []
  const server = createServer(async (request, response) => {
    const json = (status, body, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
    const raw = Buffer.concat(await request.toArray()).toString()
    if (/count_tokens|countTokens|input_tokens/.test(request.url)) {
      return json(counted ? 200 : 404, { [provider === 'google' ? 'totalTokens' : 'input_tokens']: counted })
    }
    const heard = { url: request.url, headers: request.headers, raw, body: raw && JSON.parse(raw) }
    requests.push(heard)
    if (!raw) return json(200, provider === 'google' ? { models: [{ name: 'models/m' }] } : { data: [{ id: 'm' }] })
    const { refuse, edit = (events) => events, byteByByte, end, ...answer } = script(heard)
    if (refuse) return json(refuse.status, refuse.body, refuse.headers)
    const events = edit(STREAMS[provider](answer))
    const stream = Buffer.from(events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join(''))
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    if (end) return response.write(stream, () => end === 'drop' && response.destroy())
    if (!byteByByte) return response.end(stream)
    for (const byte of stream) await setImmediate(response.write(Buffer.of(byte)))
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

/** A desk whose agents think with a vendor's scripted server. A list of answers is given in turn. */
export async function openVendorDesk(provider, answers, { model = {}, counted = undefined, ...rest } = {}) {
  const vendor = await startVendorServer(provider, Array.isArray(answers) ? () => answers.shift() : answers, counted)
  const desk = await openDesk({
    agents: { a: {} },
    env: { KEY },
    model: { provider, baseUrl: vendor.url, apiKeyEnv: 'KEY', ...model },
    ...rest,
  })
  return Object.assign(desk, { vendor })
}
