import * as z from 'zod'
import { NO_USAGE } from '../domain/cost.ts'
import { usdToNano } from '../domain/money.ts'
import { TAVILY, type ToolOf } from '../domain/tool-spec.ts'
import type { Ledger } from '../ledger/ledger.ts'
import type { Web } from '../net/web.ts'
import { scrub } from '../store/wiretap.ts'
import { type Call, type Connector, failure, type Outcome } from './operation.ts'
import { gather, HITS_PER_QUERY, queriesOf, readHits, searchOperation } from './search.ts'

/** What a search of basic depth costs. */
const CREDITS_PER_QUERY = 1
const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']
const usageSchema = z.object({ usage: z.object({ credits: z.number().min(0).max(1000) }) })

function under(base: string, path: string): URL {
  const url = new URL(base)
  url.pathname = `${url.pathname.replace(/(\/search)?\/?$/, '')}/${path}`
  return url
}

export class TavilyTool implements Connector {
  readonly #id: string
  readonly #spec: ToolOf<'tavily'>
  readonly #web: Web
  readonly #ledger: Ledger
  readonly #key: () => string

  constructor(id: string, spec: ToolOf<'tavily'>, web: Web, ledger: Ledger, key: () => string) {
    this.#id = id
    this.#spec = spec
    this.#web = web
    this.#ledger = ledger
    this.#key = key
  }

  async operations() {
    return [searchOperation()]
  }

  /** One hold covers all the queries, so a task never pauses for funds with half of them paid for. */
  async call(call: Call): Promise<Outcome> {
    const { payer, signal } = call
    const key = this.#key()
    const queries = queriesOf(call.args)
    const creditNano = usdToNano(this.#spec.creditPrice ?? TAVILY.creditPriceUsd)
    const boundNano = queries.length * CREDITS_PER_QUERY * creditNano
    const purpose = {
      payer,
      model: 'tavily/search',
      rates: null,
      boundNano,
      estimate: NO_USAGE,
      estimateNano: boundNano,
    }
    const hold = await this.#ledger.holdCall(purpose, signal)
    let credits = 0
    let isEstimated = false
    const charge = (reported?: number) => {
      credits += reported ?? CREDITS_PER_QUERY
      isEstimated ||= reported === undefined
    }
    try {
      return await gather(this.#id, queries, call, async (query) => {
        signal.throwIfAborted()
        const request = { query, search_depth: 'basic', max_results: HITS_PER_QUERY, include_usage: true }
        const { status, body } = await this.#send('search', key, signal, request).catch((error) => {
          // A request that broke off may have been billed.
          if (!NEVER_SENT.includes(error?.cause?.cause?.code)) charge()
          throw error
        })
        if (status !== 200) throw tavilyRefusal(status, body)
        charge(usageSchema.safeParse(body).data?.usage.credits)
        return readHits(body, 'Tavily')
      })
    } finally {
      const bill = { usage: NO_USAGE, rawUsage: { credits, creditNano }, costNano: Math.round(credits * creditNano) }
      if (credits === 0) this.#ledger.release(hold.id)
      else this.#ledger.settle(hold, { ...bill, basis: isEstimated ? 'estimated' : 'reported' })
    }
  }

  async test(signal: AbortSignal): Promise<string> {
    const { status, body } = await this.#send('usage', this.#key(), signal)
    if (status === 404) return 'The server answers, but cannot check a key without a search.'
    if (status !== 200) throw tavilyRefusal(status, body)
    return 'Tavily accepts the key.'
  }

  async #send(path: string, key: string, signal: AbortSignal, request?: object) {
    if (/[^!-~]/.test(key)) throw failure('The Tavily key has a space or an odd character in it. Enter it again.')
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' }
    const url = under(this.#spec.baseUrl ?? TAVILY.address, path)
    return scrub(await this.#web.json(url, { headers, body: request && JSON.stringify(request), signal }), [key])
  }
}

function tavilyRefusal(status: number, body: unknown) {
  if (status === 401) return failure('Tavily does not accept the key. Enter it again, or correct its variable.')
  if (status === 429) return failure('Tavily has had too many requests. Try again in a minute.')
  const said = Object(Object(body).detail).error
  return failure(`Tavily answered with HTTP ${status}${typeof said === 'string' ? `: ${said.slice(0, 300)}` : '.'}`)
}

export class SearxngTool implements Connector {
  readonly #id: string
  readonly #address: string
  readonly #web: Web

  constructor(id: string, { url }: ToolOf<'searxng'>, web: Web) {
    this.#id = id
    this.#address = url
    this.#web = web
  }

  async operations() {
    return [searchOperation()]
  }

  call(call: Call): Promise<Outcome> {
    return gather(this.#id, queriesOf(call.args), call, (query) => this.#search(query, call.signal))
  }

  async test(signal: AbortSignal): Promise<string> {
    return `SearXNG answers. Results for "weather": ${(await this.#search('weather', signal)).length}.`
  }

  async #search(query: string, signal: AbortSignal) {
    const url = under(this.#address, 'search')
    url.searchParams.set('q', query)
    url.searchParams.set('format', 'json')
    const { status, body } = await this.#web.json(url, { signal })
    if (status === 403) throw failure('SearXNG does not give JSON. Add "json" to search.formats in its settings.yml.')
    if (status !== 200) throw failure(`SearXNG answered with HTTP ${status}. Check its address.`)
    return readHits(body, 'SearXNG')
  }
}
