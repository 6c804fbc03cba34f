import { costNano, NO_USAGE, type Rates } from '../domain/cost.ts'
import type { Price } from '../domain/model-spec.ts'
import { usdToNano } from '../domain/money.ts'
import type { PriceQuote } from '../domain/prices.ts'
import type { Match } from './catalogue.ts'
import { type Constraint, DAY_MS, type Listing, msOfDay, type Sheet } from './catalogue-schema.ts'

/** A price may rise while a call is under way. */
const LONGEST_CALL_MS = 3_600_000

/** What a model costs. */
export interface Tariff {
  /** `at` is the moment of the call; omitted, the present. */
  ratesFor(inputTokens: number, at?: number): Rates
  /** The sizes of input above which the rates change. */
  tierStarts: number[]
  /** For the receipt. */
  source: string
  /** The catalogue's name for the model. */
  matched?: string
  /** It stands in for a team file's price, which is too low to believe. */
  tooLow?: boolean
  /** No request asks to cache for an hour, so only a gateway in between could bring that rate about. */
  neverLongWrites?: boolean
  /** The server states each call's cost, and in dollars. */
  statesCost?: boolean
}

/** Anthropic charges a quarter more than the input rate for a write to the cache, and double if it is kept an hour. */
export function typedTariff(price: Price | 'free', source: string, anthropic = false): Tariff {
  const {
    input,
    output,
    cachedInput = input,
    cacheWrite,
  } = price === 'free' ? ({ input: 0, output: 0 } as Price) : price
  const rates: Rates = {
    input: usdToNano(input),
    cachedInput: usdToNano(cachedInput),
    cacheWrite: usdToNano(cacheWrite ?? (anthropic ? input * 1.25 : input)),
    output: usdToNano(output),
  }
  if (anthropic && input > 0) rates.longWrite = Math.max(rates.cacheWrite, 2 * rates.input)
  return { ratesFor: () => rates, tierStarts: [], source }
}

/** Undefined for a model that is priced by the page, the hour or anything else than tokens. */
export function listedTariff({ name, listing }: Match, date: string, now: () => number): Tariff | undefined {
  const sheets = Array.isArray(listing.prices) ? listing.prices.map(({ prices }) => prices) : [listing.prices]
  if (sheets.some((sheet) => sheet.input_mtok === undefined && Object.keys(sheet).length > 0)) return undefined
  const starts = sheets
    .flatMap((sheet) => Object.values(sheet))
    .flatMap((price) => (typeof price === 'object' ? price.tiers.map(({ start }) => start) : []))
  return {
    ratesFor: (inputTokens, at = now()) => ratesOf(sheetAt(listing, at), inputTokens),
    tierStarts: [...new Set(starts)].sort((a, b) => a - b),
    source: `the catalogue of ${date}, as ${name}`,
    matched: name,
  }
}

/** Each token is taken at the dearest rate that it could have, in any tier that the input could reach. */
export function worstCaseNano(tariff: Tariff, inputTokens: number, outputTokens: number, at: number): number {
  const sizes = [...tariff.tierStarts.filter((start) => start < inputTokens), inputTokens]
  const costs = sizes.flatMap((size) =>
    [at, at + LONGEST_CALL_MS].map((moment) => {
      const { longWrite = 0, reasoning = 0, ...rates } = tariff.ratesFor(size, moment)
      const input = Math.max(rates.input, rates.cachedInput, rates.cacheWrite, tariff.neverLongWrites ? 0 : longWrite)
      const output = Math.max(rates.output, reasoning)
      return costNano({ ...NO_USAGE, inputTokens: size, outputTokens }, { ...rates, input, output })
    }),
  )
  return Math.max(...costs)
}

export function quoteOf(tariff: Tariff | undefined): PriceQuote {
  if (!tariff) return { rates: null }
  const { ratesFor, tierStarts, matched, source, tooLow } = tariff
  const tiers = tierStarts
    .map((aboveTokens) => ({ aboveTokens, rates: ratesFor(aboveTokens + 1) }))
    .filter(({ aboveTokens, rates }) => JSON.stringify(rates) !== JSON.stringify(ratesFor(aboveTokens)))
  return { rates: ratesFor(0), matched, source, tooLow, tiers }
}

/** The last that applies, else the first. */
function sheetAt({ prices }: Listing, at: number): Sheet {
  if (!Array.isArray(prices)) return prices
  return (prices.findLast(({ constraint }) => !constraint || applies(constraint, at)) ?? prices[0])?.prices ?? {}
}

function applies(constraint: Constraint, at: number): boolean {
  if ('start_date' in constraint) return at >= Date.parse(constraint.start_date)
  const [start, end, time] = [msOfDay(constraint.start_time), msOfDay(constraint.end_time), at % DAY_MS]
  return end < start ? time >= start || time < end : time >= start && time < end
}

/** A tier's price is for all of a call's tokens, not only for those above its start. */
function ratesOf(sheet: Sheet, inputTokens: number): Rates {
  const rate = (unit: string, perMillion = 1) => {
    const price = sheet[unit]
    if (typeof price !== 'object') return price === undefined ? undefined : usdToNano(price * perMillion)
    const reached = price.tiers.filter(({ start }) => inputTokens > start).sort((a, b) => a.start - b.start)
    return usdToNano((reached.at(-1)?.price ?? price.base) * perMillion)
  }
  const input = rate('input_mtok') ?? 0
  const apart = {
    longWrite: rate('cache_write_1h_mtok'),
    reasoning: rate('output_reasoning_mtok'),
    request: rate('requests_kcount', 1000),
  }
  return {
    input,
    cachedInput: rate('cache_read_mtok') ?? input,
    cacheWrite: rate('cache_write_mtok') ?? input,
    output: rate('output_mtok') ?? 0,
    ...Object.fromEntries(Object.entries(apart).filter(([, rate]) => rate !== undefined)),
  }
}
