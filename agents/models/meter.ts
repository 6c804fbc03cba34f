import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Builtin } from '../builtin/builtin.ts'
import type { ModelSpec } from '../domain/model-spec.ts'
import type { PriceQuote } from '../domain/prices.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import type { Payer } from '../ledger/accounts.ts'
import type { Ledger } from '../ledger/ledger.ts'
import type { Prices } from '../prices/prices.ts'
import { quoteOf, type Tariff } from '../prices/tariff.ts'
import type { Secrets } from '../store/secrets.ts'
import { Draft } from './draft.ts'
import { type Endpoint, endpointOf, requireKey } from './endpoint.ts'
import { cannotSee, explainFault } from './explain-fault.ts'
import { promptBytes, roomBytes } from './fit-context.ts'
import { filesIn } from './media.ts'
import type { ModelRequest, Reply, Turn } from './model.ts'
import { ModelFault, StaleSocket } from './model-fault.ts'
import { discover, listModels } from './model-lists.ts'
import { payForCall, type Terms } from './paid-call.ts'
import { BYTES_PER_TOKEN, prepareCall } from './server-call.ts'
import type { Transport } from './transport.ts'

const MAX_TRIES = 4

interface CallOptions {
  payer: Payer
  signal: AbortSignal
  onText(text: string): void
  /** Tells the user of each new try, and once for each task of whatever the model was not shown. */
  onRetry(notice: string): void
}

/** The only way to a model: bound the worst case, hold it, call, settle. Each try has a hold of its own. */
export class Meter {
  readonly #ledger: Ledger
  readonly #secrets: Secrets
  readonly #builtin: Builtin
  readonly #prices: Prices
  /** Keys on trial, by the made-up variable that only the tried model names. */
  readonly #trialKeys = new Map<string | undefined, string>()
  /** The bytes of prompt that each model took after it had refused more. */
  readonly #learnedRooms = new Map<string, number>()
  readonly #told = new WeakMap<AbortSignal, Set<string>>()
  #transport: Promise<Transport> | undefined

  constructor(ledger: Ledger, secrets: Secrets, builtin: Builtin, prices: Prices) {
    this.#ledger = ledger
    this.#secrets = secrets
    this.#builtin = builtin
    this.#prices = prices
  }

  async call(spec: ModelSpec, request: ModelRequest, options: CallOptions): Promise<Turn> {
    const endpoint = spec.provider === 'builtin' ? undefined : this.#endpoint(spec)
    const terms = {
      ...options,
      model: spec.id,
      tariff: await this.#tariff(spec, endpoint),
      now: this.#prices.now,
      maxOutputTokens: request.maxOutputTokens,
    }
    if (!endpoint) return this.#callBuiltin(spec, request, terms)
    const { address, key } = endpoint
    requireKey(endpoint)
    if (!terms.tariff && (key || spec.price)) throw noPrice(spec, await this.#prices.nameOf(spec, address))
    const name = `${spec.provider} ${spec.id} ${new URL(address).origin}`
    const window = spec.contextTokens ?? (await this.#prices.window(spec, address)) ?? Infinity
    const learned = spec.contextTokens ? undefined : this.#learnedRooms.get(name)
    const room = Math.min(roomBytes(window, request.maxOutputTokens), learned ?? Infinity)
    const draft = new Draft(name, request, room, this.#notifier(options))
    const turn = await this.#callServer(endpoint, draft, terms)
    // Files take room that their text does not show.
    if (draft.room < room && filesIn(request).length === 0) this.#learnedRooms.set(name, draft.room)
    return draft.seal(turn)
  }

  tariff(spec: ModelSpec): Promise<Tariff | undefined> {
    return this.#tariff(spec, spec.provider === 'builtin' ? undefined : this.#endpoint(spec))
  }

  async quote(spec: ModelSpec): Promise<PriceQuote> {
    return quoteOf(await this.tariff(spec))
  }

  async listModels(spec: ModelSpec): Promise<string[]> {
    return listModels(await this.#http(), this.#endpoint(spec))
  }

  async discover(addresses: string[]): ReturnType<typeof discover> {
    return discover(await this.#http(), addresses)
  }

  /** Gives `use` the model with this key in place of its own. The key is stored nowhere, and no other call gets it. */
  async withKey<Result>(
    spec: ModelSpec,
    key: string | undefined,
    use: (spec: ModelSpec) => Promise<Result>,
  ): Promise<Result> {
    if (!key?.trim()) return use(spec)
    const apiKeyEnv = `TRIAL_KEY_${randomBytes(8).toString('hex')}`
    this.#trialKeys.set(apiKeyEnv, key.trim())
    try {
      return await use({ ...spec, apiKeyEnv })
    } finally {
      this.#trialKeys.delete(apiKeyEnv)
    }
  }

  async close(): Promise<void> {
    await (await this.#transport)?.close()
  }

  async #callServer(endpoint: Endpoint, draft: Draft, terms: Terms & CallOptions): Promise<Turn> {
    const { signal, onRetry } = terms
    const transport = await this.#http()
    for (let attempt = 1; ; ) {
      const request = draft.fitted()
      try {
        const prepared = await prepareCall(transport, endpoint, request, signal)
        if (prepared) return await payForCall(this.#ledger, prepared, terms)
        await draft.readPdfs()
      } catch (error) {
        if (signal.aborted || error instanceof Pause || error instanceof Refusal) throw error
        if (error instanceof ModelFault && (await draft.giveWay(error))) continue
        const refusal = explainFault(error, endpoint, filesIn(request))
        const delayMs = error instanceof ModelFault && attempt < MAX_TRIES ? error.retryDelayMs(attempt++) : undefined
        if (delayMs === undefined) throw refusal
        if (!(error instanceof StaleSocket))
          onRetry(`${refusal.message} Trying again in ${(delayMs / 1000).toFixed(1)} s.`)
        await sleep(delayMs, undefined, { signal })
      }
    }
  }

  async #callBuiltin(spec: ModelSpec, whole: ModelRequest, terms: Terms & CallOptions): Promise<Turn> {
    const window = await this.#builtin.contextTokens(spec)
    const draft = new Draft('builtin', whole, roomBytes(window, whole.maxOutputTokens), this.#notifier(terms))
    if (draft.hasPdfs) await draft.readPdfs()
    const request = draft.fitted()
    const images = filesIn(request)
    if (images.length > 0) throw new Refusal('model-failed', cannotSee(spec.id, images))
    const send = (reply: Reply, onPause: () => void) =>
      this.#builtin.generate(spec, request, reply, { signal: terms.signal, onPause })
    const guessTokens = Math.min(window, Math.ceil(promptBytes(request) / BYTES_PER_TOKEN))
    return draft.seal(
      await payForCall(
        this.#ledger,
        { boundTokens: window, guessTokens, request: JSON.stringify(request), send },
        terms,
      ),
    )
  }

  #tariff(spec: ModelSpec, endpoint: Endpoint | undefined): Promise<Tariff | undefined> {
    return this.#prices.tariff(spec, endpoint?.address ?? '', endpoint?.key !== undefined)
  }

  #endpoint(spec: ModelSpec): Endpoint {
    const endpoint = endpointOf(spec, this.#secrets)
    return { ...endpoint, key: this.#trialKeys.get(spec.apiKeyEnv) ?? endpoint.key }
  }

  #notifier({ payer, signal, onRetry }: CallOptions): (notice: string) => void {
    return (notice) => {
      const told = this.#told.get(signal) ?? new Set()
      if (!told.has(payer.taskId + notice)) onRetry(notice)
      this.#told.set(signal, told.add(payer.taskId + notice))
    }
  }

  /** Loaded on first use, so that a team without models starts without it. */
  #http(): Promise<Transport> {
    this.#transport ??= import('./transport.ts').then(({ Transport }) => new Transport())
    return this.#transport
  }
}

function noPrice({ id, price }: ModelSpec, name: string): Refusal {
  const override = `under Models in the window, or with \`switchboard price set ${name}\``
  const remedy = price
    ? `A team file alone cannot give a paid host's model so low a price. Confirm it ${override}.`
    : `Give the model a price (dollars per million tokens) in the team file, ${override}; or refresh the catalogue.`
  return new Refusal('no-price', `No price is known for "${id}", so no budget could hold. ${remedy}`)
}
