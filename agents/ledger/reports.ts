import { addClaim, BASES, type Basis, NO_SPEND, type Spend, type Usage } from '../domain/cost.ts'
import type { CallerRow, LedgerRow, Receipt } from '../domain/reports.ts'
import type { Store } from '../store/store.ts'

export interface Scope {
  teamId: string
  runId?: string
}

/** An index into BASES. A receipt that was corrected leaves its basis to the correction. */
const WEAKEST_BASIS = `coalesce(max(case basis when 'unknown' then 2 when 'estimated' then 1 else 0 end)
  filter (where basis is not 'reported' and not exists (select 1 from entries later where later.corrects = entries.id)), 0)`

const SPEND = `count(*) filter (where kind = 'receipt') as calls,
  coalesce(sum(input_tokens) filter (where kind = 'receipt'), 0) as inputTokens,
  coalesce(sum(cached_input_tokens) filter (where kind = 'receipt'), 0) as cachedInputTokens,
  coalesce(sum(output_tokens) filter (where kind = 'receipt'), 0) as outputTokens,
  coalesce(sum(amount_nano), 0) as costNano, ${WEAKEST_BASIS} as basis`

const IS_COST = `kind in ('receipt', 'correction')`

type SpendRow = Omit<Spend, 'basis'> & { basis: number }
type ReceiptRow = Omit<Receipt, 'usage' | 'rates' | 'rawUsage'> & Usage & { rates: string; rawUsage: string | null }

const where = ({ runId }: Scope) => (runId ? 'run_id = @runId' : 'team_id = @teamId')
const toSpend = (row: SpendRow): Spend => ({ ...row, basis: BASES[row.basis] as Basis })

/** Sums and lists of entries. */
export class Reports {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  byAgent(scope: Scope): LedgerRow[] {
    const rows = new Map<string, LedgerRow>()
    const rowOf = (agent: string) => {
      const row = rows.get(agent) ?? { agent, spend: NO_SPEND, feesPaidNano: 0, feesEarnedNano: 0 }
      rows.set(agent, row)
      return row
    }
    const costs = this.#store.sql<SpendRow & { agent: string }>(
      `select agent, ${SPEND} from entries where ${where(scope)} and ${IS_COST} group by agent`,
    )
    for (const { agent, ...spend } of costs.all(scope)) rowOf(agent).spend = toSpend(spend)
    const fees = this.#store.sql<{ agent: string; earner: string; nano: number }>(
      `select agent, earner, sum(amount_nano) as nano from entries where ${where(scope)} and kind = 'fee' group by 1, 2`,
    )
    for (const { agent, earner, nano } of fees.all(scope)) {
      rowOf(agent).feesPaidNano += nano
      rowOf(earner).feesEarnedNano += nano
    }
    const claims = this.#store.sql<{ agent: string; spend: string }>(
      `select agent, raw_usage as spend from entries where ${where(scope)} and kind = 'claim'`,
    )
    for (const { agent, spend } of claims.all(scope))
      rowOf(agent).claims = addClaim(rowOf(agent).claims, JSON.parse(spend))
    return [...rows.values()]
  }

  byCaller(teamId: string): CallerRow[] {
    const costs = this.#store.sql<SpendRow & { caller: string }>(
      `select caller, ${SPEND} from entries where team_id = ? and ${IS_COST} group by caller`,
    )
    const spends = new Map(costs.all(teamId).map(({ caller, ...spend }) => [caller, toSpend(spend)]))
    return this.#store
      .sql<{ caller: string; runs: number }>(
        'select caller, count(*) as runs from runs where team_id = ? group by caller',
      )
      .all(teamId)
      .map((row) => ({ ...row, spend: spends.get(row.caller) ?? NO_SPEND }))
  }

  runSpend(runId: string): Spend {
    const row = this.#store.sql<SpendRow>(`select ${SPEND} from entries where run_id = ? and ${IS_COST}`).get(runId)
    return row ? toSpend(row) : NO_SPEND
  }

  receipts(query: Scope & { agent?: string; limit: number }): Receipt[] {
    const rows = this.#store
      .sql<ReceiptRow>(
        `select id, at, kind, run_id as runId, task_id as taskId, agent, owner, asked_by as askedBy, model, basis,
           amount_nano as costNano, held_nano as heldNano, rates, raw_usage as rawUsage, input_tokens as inputTokens,
           cached_input_tokens as cachedInputTokens, cache_write_tokens as cacheWriteTokens,
           output_tokens as outputTokens, reasoning_tokens as reasoningTokens
         from entries where ${where(query)} and ${IS_COST} ${query.agent ? 'and agent = @agent' : ''}
         order by id desc limit @limit`,
      )
      .all(query)
    return rows.map(({ inputTokens, cachedInputTokens, cacheWriteTokens, outputTokens, reasoningTokens, ...row }) => ({
      ...row,
      usage: { inputTokens, cachedInputTokens, cacheWriteTokens, outputTokens, reasoningTokens },
      rates: JSON.parse(row.rates),
      rawUsage: JSON.parse(row.rawUsage ?? 'null'),
    }))
  }
}
