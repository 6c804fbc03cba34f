import { formatRate, RATE_WORDS, type Rates } from './cost.ts'
import type { Price } from './model-spec.ts'
import type { Quote } from './reports.ts'

/** `source` is what a receipt would say of these rates. */
export interface PriceQuote extends Quote {
  source?: string
  /** These rates stand in for a team file's, which are too low to believe. */
  tooLow?: boolean
  /** The rates for inputs of more than so many tokens, where they differ. */
  tiers?: { aboveTokens: number; rates: Rates }[]
}

/** `model` is `provider/id`. */
export interface Override {
  model: string
  price: Price
}

export interface PriceBook {
  /** The day on which the catalogue was published or downloaded. */
  date: string
  models: number
  overrides: Override[]
}

export interface PriceChange {
  model: string
  before: PriceQuote
  after: PriceQuote
}

function formatRates(rates: Rates): string {
  return (Object.keys(RATE_WORDS) as (keyof Rates)[])
    .flatMap((kind) => {
      const rate = rates[kind]
      const asInput = kind.startsWith('cache') && rate === rates.input
      return rate === undefined || asInput ? [] : `${formatRate(kind, rate)} ${RATE_WORDS[kind]}`
    })
    .join(', ')
}

export function formatQuote({ rates, tiers = [] }: PriceQuote): string {
  if (!rates) return 'no price'
  const above = tiers.map(
    (tier) => `above ${tier.aboveTokens.toLocaleString('en-US')} input tokens, ${formatRates(tier.rates)}`,
  )
  return [formatRates(rates), ...above].join('; ')
}

export function formatChange({ model, before, after }: PriceChange): string {
  return `${model}: now ${formatQuote(after)} (was ${formatQuote(before)})`
}
