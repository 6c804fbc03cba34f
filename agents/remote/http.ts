import { text as textOf } from 'node:stream/consumers'
import type { Agent } from 'undici'
import type { Json } from '../domain/a2a.ts'
import { messageOf } from '../domain/refusal.ts'
import { capped, MAX_MESSAGE_BYTES } from '../net/capped.ts'
import { eventBatches } from '../net/event-stream.ts'
import { parseForeign } from './foreign-json.ts'
import { RemoteFault } from './remote-fault.ts'

const SILENCE_MS = 300_000
/** Failures in which no request reached a server. */
const NEVER_SENT: [code: RegExp, cause: string][] = [
  [/^ECONNREFUSED$/, 'nothing is listening there. Start the agent, or check the port'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'no host has that name. Check the address'],
  [/^(E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/, 'the host does not answer. Check the address and the network'],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH/, 'it does not speak HTTPS. Try http://'],
  [/CERT|UNABLE_TO_VERIFY|^ERR_TLS/, 'its certificate is not trusted. NODE_EXTRA_CA_CERTS adds an authority'],
  [/^UND_ERR_INVALID_ARG$/, 'the token has characters that a header cannot carry. Enter it again'],
]

export interface Outgoing {
  verb: 'GET' | 'POST'
  url: URL
  headers: Record<string, string>
  body?: Json
}

/** A whole reply, or one event of a stream. Only the first has the status and the headers. */
export interface Arrival {
  body: Json
  sizeBytes: number
  streamed: boolean
  status?: number
  headers?: Record<string, string | string[] | undefined>
}

/** HTTP to other agents. It follows no redirect, so a token goes to no other origin, and it never retries. */
export class Http {
  #agent: Promise<Agent> | undefined

  async *send(request: Outgoing, signal: AbortSignal, maxBytes = MAX_MESSAGE_BYTES): AsyncGenerator<Arrival> {
    const { verb, url, headers, body } = request
    // A blocking send is silent for as long as its job takes, which the run's time limit bounds.
    this.#agent ??= import('undici').then(({ Agent }) => new Agent({ headersTimeout: 0, bodyTimeout: SILENCE_MS }))
    const agent = await this.#agent
    try {
      const response = await agent.request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: verb,
        headers,
        body: body === undefined ? undefined : JSON.stringify(body),
        signal,
      })
      let head: Partial<Arrival> = { status: response.statusCode, headers: response.headers }
      const streamed = response.statusCode < 300 && /event-stream/i.test(String(response.headers['content-type']))
      for await (const text of (streamed ? events : whole)(response.body, maxBytes)) {
        yield { body: parseForeign(text), sizeBytes: text.length, streamed, ...head }
        head = {}
      }
    } catch (error) {
      if (error instanceof RemoteFault) throw error
      const cause = NEVER_SENT.find(([code]) => code.test(String(Object(error).code)))?.[1]
      if (cause) throw new RemoteFault('unreached', `Cannot reach ${url.origin}: ${cause}.`)
      const why = signal.aborted ? 'it did not answer in time' : messageOf(error)
      throw new RemoteFault('dropped', `The connection to ${url.origin} was lost: ${why}.`)
    }
  }

  /** For a request whose answer is one document. */
  async fetch(request: Outgoing, signal: AbortSignal, maxBytes: number): Promise<Arrival> {
    for await (const arrival of this.send(request, signal, maxBytes)) return arrival
    return { body: '', sizeBytes: 0, streamed: true }
  }

  async close(): Promise<void> {
    await (await this.#agent)?.destroy()
  }
}

export function tooLarge(maxBytes: number): RemoteFault {
  return new RemoteFault('oversized', `Its reply is larger than the limit of ${maxBytes / 2 ** 20} MB.`)
}

async function* whole(body: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<string> {
  yield textOf(capped(body, maxBytes, () => tooLarge(maxBytes)))
}

async function* events(body: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<string> {
  for await (const batch of eventBatches(body, maxBytes, () => tooLarge(maxBytes))) {
    yield* batch.filter((data) => data !== '[DONE]')
  }
}
