import { buffer } from 'node:stream/consumers'
import type { Dispatcher } from 'undici'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { capped } from './capped.ts'
import { excessIn } from './json-bounds.ts'

const MAX_REDIRECTS = 8
const MAX_BODY_BYTES = 20 * 2 ** 20
const HEADERS = { 'user-agent': 'Mozilla/5.0 (compatible; Switchboard)' }

export interface Page {
  /** Where the redirects ended. */
  url: string
  contentType: string
  bytes: Buffer
}

/** The HTTP requests of tools. undici is loaded on first use. */
export class Web {
  #guarded: Dispatcher | undefined

  /** `guarded` replaces the dispatcher that connects only to public addresses. */
  constructor(guarded?: Dispatcher) {
    this.#guarded = guarded
  }

  /** Gets an address that a model chose. It and every redirect pass the address guard. */
  async page(address: string, signal: AbortSignal): Promise<Page> {
    const [{ fetch }, { guardedAgent, screenUrl }] = await Promise.all([import('undici'), import('./address-guard.ts')])
    this.#guarded ??= guardedAgent()
    const options = { dispatcher: this.#guarded, headers: HEADERS, redirect: 'manual', signal } as const
    let url = screenUrl(address)
    try {
      for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
        const { ok, status, headers, body } = await fetch(url, options)
        if (ok) return { url: url.href, contentType: headers.get('content-type') ?? '', bytes: await readCapped(body) }
        await body?.cancel()
        const next = status >= 300 && status < 400 && headers.get('location')
        if (!next) throw new Refusal('tool-failed', `${url.href} answered with HTTP ${status}.`)
        url = screenUrl(new URL(next, url).href)
      }
    } catch (error) {
      throw explain(error, url, signal)
    }
    throw new Refusal('tool-failed', `${address} redirects more than ${MAX_REDIRECTS} times.`)
  }

  /** Calls an address that the user chose. No redirect is followed, since a key would go with it. */
  async json(url: URL, init: { headers?: Record<string, string>; body?: string; signal: AbortSignal }) {
    try {
      const headers = { ...HEADERS, accept: 'application/json', ...init.headers }
      const response = await fetch(url, { ...init, headers, method: init.body ? 'POST' : 'GET', redirect: 'manual' })
      return { status: response.status, body: parseJson((await readCapped(response.body)).toString()) }
    } catch (error) {
      throw explain(error, url, init.signal)
    }
  }

  async close(): Promise<void> {
    await this.#guarded?.destroy()
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function causeOf(error: unknown): string {
  const { cause } = Object(error)
  return cause?.code ?? messageOf(cause ?? error)
}

function explain(error: unknown, url: URL, signal: AbortSignal): unknown {
  if (signal.aborted) return signal.reason
  const refusal = [error, Object(error).cause].find((found) => found instanceof Refusal)
  return (
    refusal ?? new Refusal('tool-failed', `${url.origin} could not be reached (${causeOf(error)}).`, { cause: error })
  )
}

function readCapped(body: AsyncIterable<Uint8Array> | null): Promise<Buffer> {
  const tooLarge = () => new Refusal('tool-failed', `The answer is over ${MAX_BODY_BYTES / 2 ** 20} MB, the limit.`)
  return buffer(capped(body, MAX_BODY_BYTES, tooLarge))
}

function parseJson(text: string): unknown {
  const excess = excessIn(text)
  if (excess) throw new Refusal('tool-failed', `The answer ${excess}, the limit.`)
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
