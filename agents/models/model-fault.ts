import * as z from 'zod'

const MAX_RETRY_AFTER_MS = 60_000

const described = z.object({
  message: z.string(),
  code: z.union([z.string(), z.number()]).nullish().catch(undefined),
  type: z.string().nullish().catch(undefined),
  details: z
    .array(z.object({ retryDelay: z.string().optional() }))
    .optional()
    .catch(undefined),
})
type Described = z.output<typeof described>

const bare = z.union([described, z.string().transform((message): Described => ({ message }))])
const wrapped = z.object({ error: bare }).transform((body) => body.error)
const errorBody = z.union([wrapped, z.tuple([wrapped]).transform(([error]) => error), bare])

/** What a refusal is about, by the words and codes that servers use for it. The first that matches counts. */
const CAUSES = [
  [
    'tool-choice',
    /tool_choice.{0,60}(not compatible|not supported|unsupported)|(not support|invalid|unsupported).{0,30}tool_choice|forces tool use/i,
  ],
  [
    'tools',
    /(not support|no endpoints found that support) tool|tools? (param|choice).{0,3} requires|function calling is not enabled/i,
  ],
  ['key', /api key (not valid|expired)|invalid.api.key|authentication_error/i],
  ['model', /model_not_found/],
  ['credit', /insufficient.quota|credit balance is too low|insufficient (credits|balance)/i],
  ['reasoning', /signature|encrypted.content|`(redacted_)?thinking`|type 'reasoning'/i],
  [
    'context',
    /context.{0,20}(length|size|window|limit)|(prompt|input|request|conversation) (is )?too long|too many tokens|token count.{0,20} exceeds/i,
  ],
  ['image', /image|\bvision|multimodal/i],
  ['pdf', /pdf|document|\bfile|request_too_large|payload size/i],
] as const

/** The status that each named error would have had, had it come before the stream began. */
const STATUSES: [RegExp, number][] = [
  [/rate_limit/, 429],
  [/overloaded|server_error|api_error|timeout/, 503],
  [/invalid|context_length|insufficient_quota|image/, 400],
]

type Headers = Record<string, string | string[] | undefined>

/** A request that the server turned down (status 0: that reached no server). */
export class ModelFault extends Error {
  readonly status: number
  readonly about: (typeof CAUSES)[number][0] | undefined
  readonly #askedMs: number | undefined

  constructor(status: number, body: string, headers: Headers = {}) {
    const error = describe(body)
    super(error.message)
    this.status = status
    const said = `${error.message} ${error.code} ${error.type}`
    this.about = CAUSES.find(([, pattern]) => pattern.test(said))?.[0]
    this.#askedMs = askedWaitMs(error, headers)
  }

  /** How long to wait before try number `attempt + 1`; undefined where trying again is of no use. */
  retryDelayMs(attempt: number): number | undefined {
    const passing = this.status === 408 || this.status === 429 || (this.status >= 500 && this.status !== 501)
    // llama.cpp refuses with status 500.
    const lasting = this.status !== 429 && /not support|requires|exceeds/i.test(this.message) && this.about
    if (!passing || lasting || this.about === 'credit') return undefined
    if (this.#askedMs === undefined) return 250 * 2 ** attempt * (0.75 + Math.random() / 2)
    return this.#askedMs > MAX_RETRY_AFTER_MS ? undefined : Math.max(0, this.#askedMs)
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

/** An error that arrived inside a stream. One of a known kind is treated like the refusal that it stands for. */
export function streamFault(error: unknown): Error {
  const body = JSON.stringify(error ?? 'it reported an error')
  const { message, code, type } = describe(body)
  const status =
    typeof code === 'number' && code >= 400 ? code : STATUSES.find(([name]) => name.test(`${code} ${type}`))?.[1]
  return status ? new ModelFault(status, body) : new Error(message)
}

function describe(body: string): Described {
  try {
    return errorBody.parse(JSON.parse(body))
  } catch {
    return { message: body.trimStart().startsWith('<') ? 'a web page' : body }
  }
}

/** OpenAI has a header in milliseconds, and inside a stream only its message; Google says it in the body. */
function askedWaitMs({ message, details }: Described, headers: Headers): number | undefined {
  const after = String(headers['retry-after'])
  const [, amount, unit] = /try again in ([\d.]+)(ms|s)\b/.exec(message) ?? []
  return [
    Number.parseFloat(String(headers['retry-after-ms'])),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
    Number.parseFloat(details?.find((detail) => detail.retryDelay)?.retryDelay ?? '') * 1000,
    Number(amount) * (unit === 's' ? 1000 : 1),
  ].find(Number.isFinite)
}
