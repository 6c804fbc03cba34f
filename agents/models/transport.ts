import { Agent, type Dispatcher, errors } from 'undici'
import { messageOf } from '../domain/refusal.ts'
import { eventBatches } from '../net/event-stream.ts'
import { excessIn } from '../net/json-bounds.ts'
import { ModelFault, StaleSocket } from './model-fault.ts'

const SILENCE_MS = 300_000
const STALE_SOCKET_MS = 1000
const MAX_EVENT_BYTES = 16 * 2 ** 20
/** The wordiest protocol takes about 30 MB for the longest answers. */
const MAX_STREAM_CHARS = 64 * 2 ** 20
/** What an event costs to read, however small it is. */
const EVENT_CHARS = 50
/** Failures in which no request reached a server. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_(CONNECT_TIMEOUT|INVALID_ARG))$|CERT|SSL|TLS/

export interface Post {
  url: URL
  headers: Record<string, string>
  body?: string
  signal: AbortSignal
}

/** HTTP to model servers. It follows no redirect, so a key goes to no other origin, and it never retries. */
export class Transport {
  readonly #agent = new Agent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS })

  /** Calls `onEvent` with each event's data, and `onPause` after those that arrived together. */
  async stream(post: Post, onEvent: (data: string) => void, onPause: () => void): Promise<void> {
    const { headers, body } = await this.#send(post)
    if (String(headers['content-type']).includes('application/json')) {
      onEvent(bounded(await readText(body)))
      onPause()
      return
    }
    const tooLarge = () => new Error(`it sent ${MAX_EVENT_BYTES / 2 ** 20} MB without finishing an event`)
    let streamedChars = 0
    for await (const batch of eventBatches(body, MAX_EVENT_BYTES, tooLarge)) {
      try {
        for (const data of batch) {
          streamedChars += data.length + EVENT_CHARS
          if (streamedChars > MAX_STREAM_CHARS) throw new Error(`its stream is over ${MAX_STREAM_CHARS / 2 ** 20} MB`)
          onEvent(bounded(data))
        }
      } finally {
        onPause()
      }
    }
  }

  async json(post: Post): Promise<unknown> {
    return JSON.parse(bounded(await readText((await this.#send(post)).body)))
  }

  close(): Promise<void> {
    return this.#agent.destroy()
  }

  async #send({ url, headers, body, signal }: Post): Promise<Dispatcher.ResponseData> {
    const sentAt = performance.now()
    const response = await this.#agent
      .request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: body === undefined ? 'GET' : 'POST',
        headers: { ...headers, 'content-type': 'application/json' },
        body,
        signal,
      })
      .catch((error: NodeJS.ErrnoException) => {
        if (metClosedSocket(error) && performance.now() - sentAt < STALE_SOCKET_MS) throw new StaleSocket()
        throw NEVER_SENT.test(error.code ?? '') ? new ModelFault(0, messageOf(error) || String(error.code)) : error
      })
    if (response.statusCode < 300) return response
    const detail = await readText(response.body).then(bounded).catch(messageOf)
    throw new ModelFault(response.statusCode, detail, response.headers)
  }
}

/** A reset means that the server left the request unread; bytes read earlier mean that the socket had been kept open. */
function metClosedSocket(error: NodeJS.ErrnoException): boolean {
  if (error instanceof errors.SocketError) return (error.socket?.bytesRead ?? 0) > 0
  return error.code === 'ECONNRESET' || error.code === 'EPIPE'
}

function bounded(json: string): string {
  const excess = excessIn(json)
  if (excess) throw new Error(`what it sent ${excess}`)
  return json
}

async function readText(body: AsyncIterable<Buffer>): Promise<string> {
  const pieces: Buffer[] = []
  let size = 0
  for await (const piece of body) {
    size += piece.length
    if (size > MAX_EVENT_BYTES) throw new Error('its reply is larger than 16 MB')
    pieces.push(piece)
  }
  return Buffer.concat(pieces).toString()
}
