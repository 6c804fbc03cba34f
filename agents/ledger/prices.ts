import type { TieredPrices } from '@pydantic/genai-prices'
import type { Rates } from '../domain/cost.ts'
import { type ModelSpec, type Price, VENDORS } from '../domain/model-spec.ts'
import { usdToNano } from '../domain/money.ts'

/** A model's rates, which may rise with the size of the input. `matched` is the catalogue's name for the model. */
export interface Tariff {
  /** `longShare` is the part of the cache writes that are kept for an hour. Their rate is then the mean of the two. */
  ratesFor(inputTokens: number, longShare?: number): Rates
  matched?: string
}

/** Nobody runs these at home, so a server that offers one without a key is a gateway that passes the bill on. */
const CLOSED_MODEL = /^(gpt-(?!oss)|o\d|claude|gemini)/i

function toRates({ input, cachedInput = input, cacheWrite = input, output }: Price): Rates {
  return {
    input: usdToNano(input),
    cachedInput: usdToNano(cachedInput),
    cacheWrite: usdToNano(cacheWrite),
    output: usdToNano(output),
  }
}

/** The user's price, else the catalogue's; undefined where neither is known. `paid`: requests carry a key. */
export async function findTariff(spec: ModelSpec, address: string, paid: boolean): Promise<Tariff | undefined> {
  if (spec.price || spec.provider === 'builtin') {
    const rates = toRates(typeof spec.price === 'object' ? spec.price : { input: 0, output: 0 })
    return { ratesFor: () => rates }
  }
  const found = await lookUp(spec, address, paid)
  if (!found) return undefined
  const prices = found.model_price
  if (prices.input_mtok === undefined && Object.keys(prices).length > 0) return undefined
  return {
    matched: `${found.provider.id}/${found.model.id}`,
    ratesFor: (tokens, longShare = 0) => {
      const rates = toRates({
        input: tierOf(prices.input_mtok, tokens) ?? 0,
        cachedInput: tierOf(prices.cache_read_mtok, tokens),
        cacheWrite: tierOf(prices.cache_write_mtok, tokens),
        output: tierOf(prices.output_mtok, tokens) ?? 0,
      })
      const long = tierOf(prices.cache_write_1h_mtok, tokens)
      const extra = long === undefined ? 0 : Math.floor((usdToNano(long) - rates.cacheWrite) * longShare)
      return { ...rates, cacheWrite: rates.cacheWrite + extra }
    },
  }
}

/** The catalogue's context window, in tokens. */
export async function findWindow(spec: ModelSpec, address: string, paid: boolean): Promise<number | undefined> {
  return (await lookUp(spec, address, paid))?.model.context_window
}

async function lookUp(spec: ModelSpec, address: string, paid: boolean) {
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices')
  const providerId = findProvider({ providerApiUrl: address })?.id ?? (VENDORS[spec.provider] && spec.provider)
  // A local model must not be billed as the hosted one whose name it shares.
  if (!providerId && !paid && !CLOSED_MODEL.test(spec.id)) return undefined
  return calcPrice({ input_tokens: 0, output_tokens: 0 }, spec.id.replace(/^models\//, ''), { providerId })
}

function tierOf(price: number | TieredPrices | undefined, inputTokens: number): number | undefined {
  if (typeof price !== 'object') return price
  return price.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? price.base
}
