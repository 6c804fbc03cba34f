import { setTimeout as sleep } from 'node:timers/promises'
import { costNano, NO_USAGE, type Rates, type Usage } from '../domain/cost.ts'
import type { ModelSpec } from '../domain/model-spec.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import type { Quote } from '../domain/reports.ts'
import type { Payer } from '../ledger/accounts.ts'
import type { Ledger } from '../ledger/ledger.ts'
import { findTariff, type Tariff } from '../ledger/prices.ts'
import type { Secrets } from '../store/secrets.ts'
import { type Endpoint, endpointOf, urlOf } from './endpoint.ts'
import type { ModelRequest, Reply, Turn } from './model.ts'
import { explainFault, ModelFault, StaleSocket } from './model-fault.ts'
import type { Transport } from './transport.ts'

const MAX_TRIES = 4
const MAX_OUTPUT_BYTES = 16 * 2 ** 20
const BYTES_PER_TOKEN = 4

export interface CallOptions {
  payer: Payer
  signal: AbortSignal
  onText(text: string): void
  onRetry(notice: string): void
}

/** The only way to a model: bound the worst case, hold it, call, settle. Each try has a hold of its own. */
export class Meter {
  readonly #ledger: Ledger
  readonly #secrets: Secrets
  #transport: Promise<Transport> | undefined

  constructor(ledger: Ledger, secrets: Secrets) {
    this.#ledger = ledger
    this.#secrets = secrets
  }

  async call(spec: ModelSpec, request: ModelRequest, options: CallOptions): Promise<Turn> {
    const endpoint = endpointOf(spec, this.#secrets)
    const { origin } = new URL(endpoint.address)
    if (spec.apiKeyEnv && !endpoint.key) {
      const question = `${spec.id} needs a key for ${origin}. Set ${spec.apiKeyEnv} or enter the key, then resume.`
      throw new Pause({ kind: 'credential', question, origin })
    }
    const tariff = await this.tariff(spec)
    if (!tariff && endpoint.key) {
      const remedy = 'Give the model a price (dollars per million tokens), or `price: free`.'
      throw new Refusal('no-price', `No price is known for "${spec.id}", so no budget could hold. ${remedy}`)
    }
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#callOnce(endpoint, tariff, request, options)
      } catch (error) {
        if (options.signal.aborted || error instanceof Pause || error instanceof Refusal) throw error
        const refusal = explainFault(error, endpoint)
        const delayMs = error instanceof ModelFault && attempt < MAX_TRIES ? error.retryDelayMs(attempt) : undefined
        if (delayMs === undefined) throw refusal
        if (!(error instanceof StaleSocket))
          options.onRetry(`${refusal.message} Trying again in ${(delayMs / 1000).toFixed(1)} s.`)
        await sleep(delayMs, undefined, { signal: options.signal })
      }
    }
  }

  tariff(spec: ModelSpec): Promise<Tariff | undefined> {
    const { address, key } = endpointOf(spec, this.#secrets)
    return findTariff(spec, address, key !== undefined)
  }

  async quote(spec: ModelSpec): Promise<Quote> {
    const tariff = await this.tariff(spec)
    return { rates: tariff?.ratesFor(0) ?? null, matched: tariff?.matched }
  }

  async listModels(spec: ModelSpec): Promise<string[]> {
    const endpoint = endpointOf(spec, this.#secrets)
    const { adapter, key } = endpoint
    const get = { url: urlOf(endpoint, adapter.modelsPath), headers: adapter.headers(key) }
    try {
      return adapter.readModels(await (await this.#http()).json({ ...get, signal: AbortSignal.timeout(15_000) })).sort()
    } catch (error) {
      if (error instanceof ModelFault && error.status !== 404) throw explainFault(error, endpoint)
      throw new Refusal('model-failed', `${endpoint.address} gave no list of models. Most addresses end in /v1.`)
    }
  }

  async close(): Promise<void> {
    await (await this.#transport)?.close()
  }

  async #callOnce(endpoint: Endpoint, tariff: Tariff | undefined, request: ModelRequest, options: CallOptions) {
    const { spec, adapter, address, key } = endpoint
    const { payer, signal, onText } = options
    const transport = await this.#http()
    const encoded = adapter.encode(spec.id, request, address)
    const body = JSON.stringify(encoded.body)
    const bytes = Buffer.byteLength(body)
    const reply: Reply = { text: '', calls: [], slots: new Map(), fresh: '', outputBytes: 0, deltas: 0 }
    const guess = estimate(bytes, reply)
    const boundNano = tariff ? worstCaseNano(bytes, request.maxOutputTokens, tariff.ratesFor(bytes)) : 0
    const rates = tariff?.ratesFor(guess.inputTokens) ?? null
    const hold = await this.#ledger.holdCall({ payer, model: spec.id, rates, boundNano, estimate: guess }, signal)
    let billed = !signal.aborted
    try {
      signal.throwIfAborted()
      await transport.stream(
        { url: urlOf(endpoint, encoded.path), headers: adapter.headers(key), body, signal },
        (data) => adapter.read(data, reply),
        () => {
          const { fresh } = reply
          reply.text += fresh
          reply.fresh = ''
          if (fresh) onText(fresh)
          if (reply.outputBytes > MAX_OUTPUT_BYTES) throw new Error('it sent more than 16 MB')
        },
      )
      if (!reply.finish) throw new Error('the stream ended before the answer did')
      const calls = reply.calls.map((call, index) => ({ ...call, id: call.id || `call_${hold.id}_${index}` }))
      return { text: reply.text, calls, finish: reply.finish, carried: reply.carried }
    } catch (error) {
      if (error instanceof ModelFault) billed = false
      throw error
    } finally {
      if (billed) {
        const reported = reply.finish && reply.usage
        const usage = reported || estimate(bytes, reply, request.maxOutputTokens)
        const basis = reported ? 'reported' : 'estimated'
        const rates = tariff?.ratesFor(usage.inputTokens) ?? null
        this.#ledger.settle({ ...hold, rates }, { usage, basis, rawUsage: reply.rawUsage })
      } else this.#ledger.release(hold.id)
    }
  }

  /** Loaded on first use, so that a team without models starts without it. */
  #http(): Promise<Transport> {
    this.#transport ??= import('./transport.ts').then(({ Transport }) => new Transport())
    return this.#transport
  }
}

/** No tokenizer makes more tokens than there are bytes, and each is taken at the dearest rate it could have. */
function worstCaseNano(requestBytes: number, maxOutputTokens: number, rates: Rates): number {
  const input = Math.max(rates.input, rates.cachedInput, rates.cacheWrite)
  return costNano({ ...NO_USAGE, inputTokens: requestBytes, outputTokens: maxOutputTokens }, { ...rates, input })
}

/** Starts from any counts that the provider gave before the stream broke. */
function estimate(requestBytes: number, { deltas, outputBytes, usage }: Reply, maxOutputTokens = 0): Usage {
  const seen = Math.min(maxOutputTokens, Math.max(deltas, Math.ceil(outputBytes / BYTES_PER_TOKEN)))
  const known = usage ?? { ...NO_USAGE, inputTokens: Math.ceil(requestBytes / BYTES_PER_TOKEN) }
  return { ...known, outputTokens: Math.max(known.outputTokens, seen) }
}
