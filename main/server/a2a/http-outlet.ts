import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import type { Load } from '../../../agents/serving/callers.ts'
import type { Outlet } from './call.ts'
import { type Failure, type Fault, HttpFault } from './faults.ts'

const HEARTBEAT_MS = 15_000
const A2A_JSON = 'application/a2a+json'

/** Answers over HTTP: with one JSON body, or with server-sent events. */
export class HttpOutlet implements Outlet {
  /** Told how much has been written that the caller has yet to take. */
  unread: Load | undefined
  readonly #response: ServerResponse
  readonly #gone = new AbortController()
  #heartbeat: NodeJS.Timeout | undefined

  constructor(response: ServerResponse) {
    this.#response = response
    response.on('close', () => {
      clearInterval(this.#heartbeat)
      this.unread?.(0)
      if (!response.writableEnded) this.#gone.abort()
    })
  }

  get signal(): AbortSignal {
    return this.#gone.signal
  }

  reply(body: unknown, status = 200, headers: Record<string, string> = {}): void {
    const { accept = '', 'content-type': sent = '' } = this.#response.req.headers
    const json = Buffer.from(JSON.stringify(body))
    if (!this.#response.closed) this.unread?.(json.length)
    this.#response
      .writeHead(status, {
        // Clients from before this type was named look for the plain one.
        'Content-Type': accept.includes(A2A_JSON) || sent.startsWith(A2A_JSON) ? A2A_JSON : 'application/json',
        'Content-Length': json.length,
        'Cache-Control': 'no-store',
        'X-Content-Type-Options': 'nosniff',
        ...headers,
      })
      .end(json)
  }

  async events(bodies: unknown[]): Promise<void> {
    const response = this.#response
    if (this.signal.aborted) return
    if (!response.headersSent) {
      response.writeHead(200, {
        'Content-Type': 'text/event-stream',
        'Cache-Control': 'no-store, no-transform',
        'X-Accel-Buffering': 'no',
      })
      const beat = () => response.writableEnded || response.writableNeedDrain || response.write(':\n\n')
      this.#heartbeat = setInterval(beat, HEARTBEAT_MS)
    }
    const bytes = Buffer.from(bodies.map((body) => `data: ${JSON.stringify(body)}\n\n`).join(''))
    if (response.write(bytes)) return
    this.unread?.(bytes.length)
    await once(response, 'drain', { signal: this.signal })
    this.unread?.(0)
  }

  end(): void {
    this.#response.end()
  }

  refuse(fault: Fault, { status, body }: Failure): void {
    if (this.#response.writableEnded) return
    if (this.#response.headersSent) this.#response.end(`event: error\ndata: ${JSON.stringify(body)}\n\n`)
    else this.reply(body, status, fault instanceof HttpFault ? fault.headers : {})
  }

  cut(): void {
    this.#response.destroy()
  }
}
