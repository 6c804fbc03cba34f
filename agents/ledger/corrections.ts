import { type Basis, costNano, NO_SPEND, PROVIDER_FIGURE } from '../domain/cost.ts'
import type { Tariff } from '../prices/tariff.ts'
import type { Journal } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import type { Entries } from './entries.ts'
import { originalOf, readEntries } from './entry-lists.ts'

/**
 * Bills a run's calls to `model` again at the right rates. History stays: each difference is a new entry that points
 * to the one it corrects. What was not priced by its tokens is left alone. Returns the sum of the differences.
 */
export function correctRun(
  { store, journal, entries }: { store: Store; journal: Journal; entries: Entries },
  target: { runId: string; agent: string; model: string },
  tariff: Tariff,
): number {
  return store.write(() => {
    const standing = readEntries(
      store,
      `run_id = @runId and agent = @agent and model = @model and (rates != 'null' or basis = 'unknown')
         and price_source is not @PROVIDER_FIGURE and not exists (select 1 from entries later where later.corrects = entries.id)`,
      { ...target, PROVIDER_FIGURE },
    )
    let totalNano = 0
    for (const old of standing) {
      const { teamId, agent, owner, day, runId, taskId, caller, askedBy, lineage, usage, rawUsage } = old
      const rates = tariff.ratesFor(usage.inputTokens, originalOf(store, old).at)
      if (JSON.stringify(rates) === JSON.stringify(old.rates)) continue
      const dueNano = costNano(usage, rates)
      const amountNano = dueNano - (old.rates ? costNano(usage, old.rates) : 0)
      const counted = rawUsage !== null && old.basis !== 'estimated'
      const basis: Basis = counted || dueNano === 0 ? 'reported' : 'estimated'
      const same = { teamId, agent, owner, day, runId, taskId, caller, askedBy, lineage, usage, rawUsage }
      const priced = { model: target.model, rates, basis, amountNano, priceSource: tariff.source }
      const entryId = entries.post({ kind: 'correction', corrects: old.id, ...same, ...priced }, old)
      journal.append(old, { type: 'cost', entryId, agent, spend: { ...NO_SPEND, costNano: amountNano, basis } })
      totalNano += amountNano
    }
    return totalNano
  })
}
