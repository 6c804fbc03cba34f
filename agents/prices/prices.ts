import { join } from 'node:path'
import * as z from 'zod'
import type { Rates } from '../domain/cost.ts'
import { type ModelSpec, type Price, priceSchema, VENDORS } from '../domain/model-spec.ts'
import type { PriceBook, PriceQuote } from '../domain/prices.ts'
import { Refusal } from '../domain/refusal.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Catalogue, Match } from './catalogue.ts'
import { CatalogueFile } from './catalogue-file.ts'
import { listedTariff, quoteOf, type Tariff, typedTariff } from './tariff.ts'

/** Only their makers run these, so any other server that offers one is a gateway that passes the bill on. */
const CLOSED_MODEL = /^(gpt-(?!oss)|o\d|claude|gemini|grok)/i
const OVERRIDE = 'your override'
/** Half of this, a cent for a million tokens, is the least that is not as good as free. */
const NEXT_TO_NOTHING: Price = { input: 0.02, cachedInput: 0, output: 0.02 }

interface PricesOptions {
  settings: SettingsTable
  dataDir: string
  now: () => number
  /** Where a refresh downloads from, in place of the catalogue's publisher. */
  url?: string
}

/** What a model costs: the price written beside it, else the user's override, else the catalogue's. */
export class Prices {
  readonly now: () => number
  readonly #settings: SettingsTable
  readonly #file: CatalogueFile
  readonly #url: string | undefined

  constructor({ settings, dataDir, now, url }: PricesOptions) {
    this.now = now
    this.#settings = settings
    this.#file = new CatalogueFile(join(dataDir, 'prices.json'))
    this.#url = url
  }

  /** Undefined where no price is known. `keyed`: requests carry a key. */
  async tariff(spec: ModelSpec, address: string, keyed: boolean): Promise<Tariff | undefined> {
    if (spec.provider === 'builtin') {
      return typedTariff(spec.price ?? 'free', spec.price ? 'the team file' : 'the built-in model, which is free')
    }
    const catalogue = await this.#file.current()
    const host = catalogue.hostOf(address)
    const match = findModel(catalogue, spec, host)
    const listed = match && listedTariff(match, catalogue.date, this.now)
    const override = this.#override(host, spec.id) ?? this.#override(spec.provider, spec.id)
    let tariff = override ?? listed
    if (spec.price) {
      const own = this.#isDefault(spec)
      const typed = typedTariff(spec.price, own ? 'your default model' : 'the team file', spec.provider === 'anthropic')
      // A team file may be a stranger's, and the key is the user's: too low a price would lift every budget.
      const checks = [(host || keyed) && override, host && listed].filter((check) => typeof check === 'object')
      if (host && checks.length === 0) checks.push(this.#leastFor(catalogue, host, spec.id))
      const believed = own || checks.length === 0 || checks.some((check) => isNear(typed, check))
      if (believed) tariff = typed
      else tariff &&= { ...tariff, tooLow: true, source: `${tariff.source} (the team file's price is too low)` }
    }
    return tariff && { ...tariff, statesCost: host === 'openrouter', neverLongWrites: host === 'anthropic' }
  }

  /** The catalogue's context window, in tokens. */
  async window(spec: ModelSpec, address: string): Promise<number | undefined> {
    const catalogue = await this.#file.current()
    return findModel(catalogue, spec, catalogue.hostOf(address))?.listing.context_window ?? undefined
  }

  /** The name under which an override is for this model at this server. */
  async nameOf(spec: ModelSpec, address: string): Promise<string> {
    return `${(await this.#file.current()).hostOf(address) ?? spec.provider}/${spec.id}`
  }

  /** For a model named as `provider/id`, whatever a team file says of it. */
  async quote(model: string): Promise<PriceQuote> {
    const { provider, id } = await this.#readName(model)
    const catalogue = await this.#file.current()
    const match =
      provider === 'openai-compatible' ? findModel(catalogue, { provider, id }) : catalogue.find(provider, id)
    return quoteOf(this.#override(provider, id) ?? (match && listedTariff(match, catalogue.date, this.now)))
  }

  async book(): Promise<PriceBook> {
    const { date, providers } = await this.#file.current()
    const models = providers.reduce((sum, { models }) => sum + models.length, 0)
    return { date, models, overrides: this.#settings.overrides() }
  }

  async setOverride(model: string, price: Price): Promise<void> {
    const { provider, id } = await this.#readName(model)
    const { data, error } = priceSchema.safeParse(price)
    if (!data) throw new Refusal('bad-input', `Give dollars per million tokens. ${z.prettifyError(error)}`)
    this.#settings.setOverride(keyOf(provider, id), data)
  }

  unsetOverride(model: string): void {
    const key = model.trim().toLowerCase()
    if (!this.#settings.override(key)) throw new Refusal('not-found', `There is no override for ${model}.`)
    this.#settings.setOverride(key, undefined)
  }

  download(from = this.#url): Promise<void> {
    return this.#file.download(from, new Date(this.now()).toISOString().slice(0, 10))
  }

  #override(provider: string | undefined, id: string): Tariff | undefined {
    const price = provider && this.#settings.override(keyOf(provider, id))
    return price ? typedTariff(price, OVERRIDE, provider === 'anthropic') : undefined
  }

  /** What to check a price against when its host does not list the model. */
  #leastFor(catalogue: Catalogue, host: string, id: string): Tariff {
    if (host === 'openrouter' && id.endsWith(':free')) return typedTariff('free', '')
    const alike = catalogue.find(host, id, true)
    return (alike && listedTariff(alike, catalogue.date, this.now)) ?? typedTariff(NEXT_TO_NOTHING, '')
  }

  #isDefault(spec: ModelSpec): boolean {
    const terms = (model: ModelSpec | null) =>
      JSON.stringify([model?.provider, model?.id, model?.baseUrl, model?.price])
    return terms(spec) === terms(this.#settings.one('defaultModel'))
  }

  async #readName(model: string): Promise<{ provider: string; id: string }> {
    const [, given = '', id = ''] = /^([^/]+)\/(\S.{0,199})$/.exec(model.trim()) ?? []
    const provider = given.toLowerCase()
    const hosts = (await this.#file.current()).providers.map(({ id }) => id)
    if ([...hosts, ...Object.keys(VENDORS), 'openai-compatible'].includes(provider)) return { provider, id }
    const providers = 'openai, anthropic, google, openai-compatible, or a host in the catalogue, such as openrouter'
    throw new Refusal('bad-input', `"${model}" is not provider/id. The provider is ${providers}.`)
  }
}

function keyOf(provider: string, id: string): string {
  return `${provider}/${id}`.toLowerCase()
}

/** An open model costs what its host asks, so on an unknown server it is not priced as its namesake elsewhere. */
function findModel(catalogue: Catalogue, { provider, id }: ModelSpec, host?: string): Match | undefined {
  const providerId = host ?? (VENDORS[provider] && provider)
  return providerId || CLOSED_MODEL.test(id) ? catalogue.find(providerId, id) : undefined
}

/** At least half of each rate, which leaves room for a discount. */
function isNear(typed: Tariff, known: Tariff): boolean {
  const [low, high] = [typed.ratesFor(0), known.ratesFor(0)]
  const kinds = ['input', 'cachedInput', 'cacheWrite', 'output'] satisfies (keyof Rates)[]
  return kinds.every((kind) => 2 * low[kind] >= high[kind])
}
