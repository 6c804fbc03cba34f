import type { Listing, Provider } from './catalogue-schema.ts'
import { isSurely, obeys } from './name-match.ts'

/** The release of @pydantic/genai-prices that is installed, and the day on which it was published. */
export const BUNDLED = { version: '0.1.13', date: '2026-10-15' }

const MAX_REMEMBERED = 1000

/** `name` is the catalogue's own, as `provider/id`. */
export interface Match {
  name: string
  listing: Listing
}

/** One edition of the catalogue. It never changes, so each answer is remembered. */
export class Catalogue {
  readonly date: string
  readonly providers: Provider[]
  readonly #hosts = new Map<string, string | undefined>()
  readonly #matches = new Map<string, Match | undefined>()

  constructor(date: string, providers: Provider[]) {
    this.date = date
    this.providers = providers
  }

  static async bundled(): Promise<Catalogue> {
    const { waitForUpdate } = await import('@pydantic/genai-prices')
    // No update is ever asked of the library, so this gives the data that it came with.
    return new Catalogue(BUNDLED.date, (await waitForUpdate()) ?? [])
  }

  /** The provider whose own address this is. */
  hostOf(address: string): string | undefined {
    return remember(this.#hosts, address, () => {
      const href = URL.parse(address)?.href ?? ''
      const ends = String.raw`(?:(?<=[/.])|\.?(?:[/:?]|$))`
      return this.providers.find(({ api_pattern }) => new RegExp(`^(?:${api_pattern})${ends}`).test(href))?.id
    })
  }

  /** Without a provider, the model's maker is told from its name. `loosely` takes a model that is only like this one. */
  find(providerId: string | undefined, modelId: string, loosely = false): Match | undefined {
    return remember(this.#matches, `${providerId} ${loosely} ${modelId}`, () => {
      const id = modelId
        .trim()
        .toLowerCase()
        .replace(/^models\//, '')
      const first = this.providers.find((provider) =>
        providerId ? provider.id === providerId : provider.model_match && obeys(provider.model_match, id),
      )
      for (const source of first ? [first.id, ...(first.fallback_model_providers ?? [])] : []) {
        const models = this.providers.find((provider) => provider.id === source)?.models
        const listing = models?.find((listing) => (loosely ? obeys(listing.match, id) : isSurely(listing, id)))
        if (listing) return { name: `${source}/${listing.id}`, listing }
      }
      return undefined
    })
  }
}

function remember<Value>(known: Map<string, Value | undefined>, key: string, find: () => Value): Value | undefined {
  if (known.size > MAX_REMEMBERED) known.clear()
  if (!known.has(key)) known.set(key, find())
  return known.get(key)
}
