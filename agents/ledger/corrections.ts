import { type Basis, costNano, NO_SPEND, type Rates, type Usage } from '../domain/cost.ts'
import type { Journal } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import type { Entries, Entry } from './entries.ts'

type Standing = Required<
  Pick<Entry, 'teamId' | 'agent' | 'owner' | 'day' | 'runId' | 'taskId' | 'caller' | 'askedBy'>
> &
  Usage & { id: number; model: string; rates: string; raw_usage: string | null }

/**
 * Bills a run's calls to `model` again at the right rates. History stays: each difference is a new entry that points
 * to the one it corrects. Returns the sum of the differences.
 */
export function correctRun(
  { store, journal, entries }: { store: Store; journal: Journal; entries: Entries },
  target: { runId: string; agent: string; model: string },
  ratesFor: (inputTokens: number) => Rates,
): number {
  return store.write(() => {
    const standing = store
      .sql<Standing>(
        `select id, day, team_id as teamId, agent, owner, run_id as runId, task_id as taskId, caller, model, rates,
           asked_by as askedBy, input_tokens as inputTokens, cached_input_tokens as cachedInputTokens,
           cache_write_tokens as cacheWriteTokens, output_tokens as outputTokens, reasoning_tokens as reasoningTokens,
           raw_usage
         from entries where run_id = @runId and agent = @agent and model = @model
           and not exists (select 1 from entries later where later.corrects = entries.id)`,
      )
      .all(target)
    let totalNano = 0
    for (const { id, rates: oldRates, raw_usage, ...old } of standing) {
      const rates = ratesFor(old.inputTokens)
      if (JSON.stringify(rates) === oldRates) continue
      const before: Rates | null = JSON.parse(oldRates)
      const amountNano = costNano(old, rates) - (before ? costNano(old, before) : 0)
      const basis: Basis = raw_usage ? 'reported' : 'estimated'
      const rawUsage: unknown = raw_usage ? JSON.parse(raw_usage) : undefined
      const entryId = entries.post({
        ...old,
        kind: 'correction',
        corrects: id,
        usage: old,
        rates,
        rawUsage,
        basis,
        amountNano,
      })
      const spend = { ...NO_SPEND, costNano: amountNano, basis }
      journal.append(old, { type: 'cost', entryId, agent: old.agent, spend })
      totalNano += amountNano
    }
    return totalNano
  })
}
