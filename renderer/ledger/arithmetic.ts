import * as z from 'zod'
import { costNano, costTerms, formatRate, PROVIDER_FIGURE, RATE_WORDS } from '../../agents/domain/cost.ts'
import { exactUsd } from '../../agents/domain/money.ts'
import type { Receipt } from '../../agents/domain/reports.ts'
import { countOf, formatCount } from '../run/wording.ts'

const creditsSchema = z.object({ credits: z.number(), creditNano: z.number() })

export interface Term {
  name: string
  sum: string
  amount: string
}

export const dollars = (nano: number) => `${nano < 0 ? '-' : ''}$${exactUsd(Math.abs(nano))}`
const capital = (words: string) => words.replace(/^./, (first) => first.toUpperCase())

/** What a receipt paid for, in brief. */
export function quantityOf({ kind, usage, rawUsage }: Receipt): string {
  if (kind === 'correction') return 'correction'
  const tool = creditsSchema.safeParse(rawUsage).data
  if (tool) return countOf(tool.credits, 'credit')
  return `${formatCount(usage.inputTokens)} in, ${formatCount(usage.outputTokens)} out`
}

/** The lines that add up to a receipt's cost. */
export function arithmeticOf(receipt: Receipt): Term[] {
  const { usage, rates } = receipt
  const tool = creditsSchema.safeParse(receipt.rawUsage).data
  if (tool) {
    const sum = `${countOf(tool.credits, 'credit')} × ${dollars(tool.creditNano)}`
    return [{ name: 'Search', sum, amount: dollars(receipt.costNano) }]
  }
  const theirs = receipt.priceSource === PROVIDER_FIGURE
  if (!rates || theirs) {
    const name = theirs ? 'As the provider billed it' : 'At no known price'
    return [{ name, sum: quantityOf(receipt), amount: theirs ? dollars(receipt.costNano) : 'unknown' }]
  }
  const terms = costTerms(usage, rates)
    .filter(({ tokens }) => tokens > 0)
    .map(({ kind, tokens, rate }) => ({
      name: capital(RATE_WORDS[kind]),
      sum: `${formatCount(tokens)} × ${formatRate(kind, rate)}`,
      amount: dollars(Math.round((tokens * rate) / 1e6)),
    }))
  if (receipt.kind === 'receipt') return terms
  return [
    ...terms,
    { name: 'Less what was charged before', sum: '', amount: dollars(receipt.costNano - costNano(usage, rates)) },
  ]
}
