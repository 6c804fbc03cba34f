import { costNano, NO_SPEND, type Rates, type Spend, weakest } from '../domain/cost.ts'
import type { Debt, Grouping, LedgerFilter, SpendByDay, TypicalCost, WhatIf } from '../domain/ledger-views.ts'
import type { LedgerRow } from '../domain/reports.ts'
import type { Store } from '../store/store.ts'
import { EntryLists } from './entry-lists.ts'
import { COST, costOf, figuresOf, isOwn, SHOWN } from './figures.ts'
import { Lines } from './lines.ts'
import { NO_TOKENS } from './postings.ts'
import { Sums } from './sums.ts'

const TYPICAL_OF_RUNS = 20
const TOKENS = ['input', 'cached', 'written', 'long_written', 'output', 'reasoning'] as const

/** The views of the ledger. */
export class Reports {
  readonly lines: Lines
  readonly entries: EntryLists
  readonly #store: Store
  readonly #sums: Sums

  constructor(store: Store) {
    this.#store = store
    this.#sums = new Sums(store)
    this.lines = new Lines(store, this.#sums)
    this.entries = new EntryLists(store, this.#sums)
  }

  byAgent({ teamId, runId }: { teamId: string; runId?: string }): LedgerRow[] {
    return this.agentRows({ team: teamId, run: runId })
  }

  /** The agents that called a model or a paid tool, had a part in a fee, or are remote. */
  agentRows(filter: LedgerFilter): LedgerRow[] {
    const sums = this.#sums.by(filter, ['agent', 'claim'], SHOWN)
    return [...Map.groupBy(sums, ({ agent }) => agent)].flatMap(([agent, group]) => {
      const { spend, feesPaidNano, feesEarnedNano, claims } = figuresOf(group)
      if (spend.calls + feesPaidNano + feesEarnedNano === 0 && !claims) return []
      return { agent, spend, feesPaidNano, feesEarnedNano, ...(claims && { claims }) }
    })
  }

  /** Every answer to an outside caller asks this, so it takes the shortest way. */
  runSpend(runId: string): Spend {
    const {
      estimated = 0,
      unknown = 0,
      ...spend
    } = this.#store
      .sql<Omit<Spend, 'basis'> & { estimated: number; unknown: number }>(
        `select total(kind = 'receipt') as calls, total(input_tokens * (kind = 'receipt')) as inputTokens,
             total(cached_input_tokens * (kind = 'receipt')) as cachedInputTokens,
             total(output_tokens * (kind = 'receipt')) as outputTokens, total(amount_nano) as costNano,
             total(estimated_calls) as estimated, total(unknown_calls) as unknown
           from entries where run_id = ? and kind in ('receipt', 'correction')`,
      )
      .get(runId) ?? {}
    return { ...NO_SPEND, ...spend, basis: costOf([{ cost_nano: 0, estimated, unknown }]).basis }
  }

  byDay(filter: LedgerFilter, by: Exclude<Grouping, 'run' | 'day'>): SpendByDay {
    const sums = this.#sums.by(filter, ['day', by, 'claim'], COST)
    const costs = sums.filter((sum) => isOwn(sum) && COST.some((figure) => sum[figure] !== 0))
    return [...Map.groupBy(costs, ({ day }) => day)].map(([day, group]) => ({
      day,
      parts: group.map((sum) => ({ key: sum[by], ...costOf([sum]) })),
    }))
  }

  /** Largest first. A filter on an agent or an owner covers the fees that it paid and those that it earned. */
  debts(filter: LedgerFilter): Debt[] {
    const oneSided = filter.agent !== undefined || filter.owner !== undefined
    const pairs = new Map<string, Debt>()
    for (const sum of this.#sums.by(filter, ['owner', 'other_owner'], ['paid_nano', 'earned_nano'])) {
      const [from = '', to = ''] = [sum.owner, sum.other_owner].sort()
      if (from === to) continue
      const key = JSON.stringify([from, to])
      const owedNano = (sum.paid_nano - (oneSided ? sum.earned_nano : 0)) * (sum.owner === from ? 1 : -1)
      pairs.set(key, { from, to, amountNano: (pairs.get(key)?.amountNano ?? 0) + owedNano })
    }
    return [...pairs.values()]
      .filter(({ amountNano }) => amountNano !== 0)
      .map((debt) => (debt.amountNano > 0 ? debt : { from: debt.to, to: debt.from, amountNano: -debt.amountNano }))
      .sort((a, b) => b.amountNano - a.amountNano)
  }

  /** What used no tokens keeps its cost. */
  whatIf(filter: LedgerFilter, ratesFor: (inputTokens: number) => Rates): WhatIf {
    const sums = this.#sums
      .by(filter, ['agent', 'band', 'claim'], [...COST, ...TOKENS, 'calls'])
      .filter((sum) => isOwn(sum) && sum.calls > 0)
    const estimate = (sum: (typeof sums)[number]) => {
      if (sum.band === NO_TOKENS) return sum.cost_nano
      const usage = {
        inputTokens: sum.input,
        cachedInputTokens: sum.cached,
        cacheWriteTokens: sum.written,
        longWriteTokens: sum.long_written,
        outputTokens: sum.output,
        reasoningTokens: sum.reasoning,
      }
      const rates = ratesFor(Math.ceil(sum.input / sum.calls))
      return costNano(usage, { ...rates, request: rates.request && rates.request * sum.calls })
    }
    const compare = (group: typeof sums) => ({
      actual: costOf(group),
      estimateNano: group.reduce((total, sum) => total + estimate(sum), 0),
    })
    const lines = [...Map.groupBy(sums, ({ agent }) => agent)].map(([agent, group]) => ({ agent, ...compare(group) }))
    return { lines, ...compare(sums) }
  }

  typical(teamId: string): TypicalCost | null {
    const costs = this.#store
      .sql<{ id: string }>(
        `select id from runs where team_id = ? and state = 'completed' order by id desc limit ${TYPICAL_OF_RUNS}`,
      )
      .all(teamId)
      .map(({ id }) => this.runSpend(id))
      .sort((a, b) => a.costNano - b.costNano)
    const [median, highest] = [costs[Math.floor(costs.length / 2)], costs.at(-1)]
    if (!median || !highest) return null
    // One run of uncertain cost makes the order of all uncertain.
    const basis = costs.map((cost) => cost.basis).reduce(weakest)
    return {
      runs: costs.length,
      median: { costNano: median.costNano, basis: weakest(median.basis, basis === 'reported' ? basis : 'estimated') },
      highest: { costNano: highest.costNano, basis },
    }
  }
}
