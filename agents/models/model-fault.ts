import * as z from 'zod'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { Endpoint } from './endpoint.ts'

const MAX_RETRY_AFTER_MS = 60_000
const DETAIL_LENGTH = 400

const errorBody = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform((body) => body.error.message),
  z.object({ error: z.string() }).transform((body) => body.error),
  z.object({ message: z.string() }).transform((body) => body.message),
])

/** A request that the server turned down (status 0: that reached no server). Nothing was billed for it. */
export class ModelFault extends Error {
  readonly status: number
  readonly #retryAfter: string | undefined

  constructor(status: number, body: string, retryAfter?: string) {
    super(detailOf(body))
    this.status = status
    this.#retryAfter = retryAfter
  }

  /** How long to wait before try number `attempt + 1`; undefined where trying again is of no use. */
  retryDelayMs(attempt: number): number | undefined {
    const passing = this.status === 408 || this.status === 429 || (this.status >= 500 && this.status !== 501)
    if (!passing || lacksTools(this) || /insufficient.quota|exceeded your current quota/i.test(this.message))
      return undefined
    const asked = this.#retryAfter && Number(this.#retryAfter) * 1000
    const waitMs = Number.isNaN(asked) ? Date.parse(this.#retryAfter ?? '') - Date.now() : asked
    if (typeof waitMs !== 'number' || Number.isNaN(waitMs)) return 250 * 2 ** attempt * (0.75 + Math.random() / 2)
    return waitMs > MAX_RETRY_AFTER_MS ? undefined : Math.max(0, waitMs)
  }
}

/** The server closed a kept connection just as it was used again, as llama.cpp does after each stream. */
export class StaleSocket extends ModelFault {
  constructor() {
    super(0, 'the connection was closed before the request was read')
  }

  override retryDelayMs(attempt: number): number {
    return (attempt - 1) * 50
  }
}

function lacksTools({ message }: ModelFault): boolean {
  return /(not support|no endpoints found that support) tool|tools? (param|choice).{0,3} requires/i.test(message)
}

function detailOf(body: string): string {
  try {
    return errorBody.parse(JSON.parse(body))
  } catch {
    return body.trimStart().startsWith('<') ? 'a web page' : body
  }
}

/** Says in plain words what went wrong with a model call, and what to do. A server may echo the key; this never does. */
export function explainFault(error: unknown, { spec, address, key }: Endpoint): Refusal {
  const said = error instanceof z.ZodError || error instanceof SyntaxError ? 'it sent malformed data' : messageOf(error)
  const detail = (key ? said.replaceAll(key, '[key]') : said).slice(0, DETAIL_LENGTH).trim()
  const { origin } = new URL(address)
  const refuse = (text: string) => new Refusal('model-failed', detail ? `${text} (${detail})` : text)
  if (!(error instanceof ModelFault)) return refuse(`The answer from ${spec.id} at ${origin} broke off.`)
  const { status } = error
  if (status === 0) return refuse(`Cannot reach ${origin}. Check the address, and that the server is running.`)
  if (status === 401 || status === 403) {
    return refuse(
      `${origin} ${key ? 'did not accept the key. Check it' : 'wants a key. Add one'} in the model's settings.`,
    )
  }
  if (lacksTools(error))
    return new Refusal('no-tools', `${spec.id} cannot call tools. Choose a model that can. (${detail})`)
  if (status === 404) return refuse(`${address} does not know the model "${spec.id}". Check its id, and the address.`)
  if (status < 400) return refuse(`${address} redirects elsewhere. Give the model the address that it leads to.`)
  if (/context.{0,20}(length|size|window)|too (long|many tokens)/i.test(detail)) {
    return refuse(`The conversation is too long for ${spec.id}. Start a new one, or choose a model with more context.`)
  }
  if (status === 429) return refuse(`${origin} is limiting requests. Try again later.`)
  return refuse(`${origin} answered with status ${status}.`)
}
