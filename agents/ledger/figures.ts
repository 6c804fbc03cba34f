import type { Basis, Spend } from '../domain/cost.ts'
import type { Figures } from '../domain/ledger-views.ts'
import type { Sum } from './sums.ts'

export const COST = ['cost_nano', 'estimated', 'unknown'] as const
export const SHOWN = [
  ...COST,
  'calls',
  'input',
  'cached',
  'output',
  'paid_nano',
  'earned_nano',
  'saved_nano',
  'tasks',
] as const

type CostSum = Record<(typeof COST)[number], number>
export type ShownSum = Sum<'claim', (typeof SHOWN)[number]>

export const isOwn = ({ claim }: { claim: string }) => claim === ''

/** A correction's counts cancel its receipt's, so the basis is known only once all are added up. */
export function costOf(sums: CostSum[]): Pick<Spend, 'costNano' | 'basis'> {
  const basis: Basis = add(sums, 'unknown') > 0 ? 'unknown' : add(sums, 'estimated') > 0 ? 'estimated' : 'reported'
  return { costNano: add(sums, 'cost_nano'), basis }
}

export function figuresOf(sums: ShownSum[]): Figures {
  const own = sums.filter(isOwn)
  const claimed = sums.filter((sum) => !isOwn(sum))
  const silent = claimed.filter(({ claim }) => claim === 'silent')
  return {
    spend: spendOf(own),
    estimatedCalls: add(own, 'estimated'),
    unknownCalls: add(own, 'unknown'),
    feesPaidNano: add(own, 'paid_nano'),
    feesEarnedNano: add(own, 'earned_nano'),
    cacheSavedNano: add(own, 'saved_nano'),
    skillAnswers: add(own, 'tasks'),
    ...(claimed.length > 0 && {
      claims: { tasks: add(claimed, 'tasks'), unreported: add(silent, 'tasks'), spend: spendOf(claimed) },
    }),
  }
}

function spendOf(sums: ShownSum[]): Spend {
  return {
    calls: add(sums, 'calls'),
    inputTokens: add(sums, 'input'),
    cachedInputTokens: add(sums, 'cached'),
    outputTokens: add(sums, 'output'),
    ...costOf(sums),
  }
}

function add<Name extends string>(sums: Record<Name, number>[], name: Name): number {
  return sums.reduce((total, sum) => total + sum[name], 0)
}
