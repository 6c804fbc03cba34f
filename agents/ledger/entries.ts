import { type Basis, costNano, NO_USAGE, type Rates, type Usage } from '../domain/cost.ts'
import { USER } from '../domain/team.ts'
import type { Store } from '../store/store.ts'
import { type Balances, dayOf, FOLDER_ACCOUNT, runAccount, walletAccount } from './accounts.ts'
import { foldIfDue } from './rollups.ts'

export interface Entry {
  kind: 'receipt' | 'correction' | 'fee' | 'top-up' | 'transfer' | 'claim' | 'skill'
  teamId: string
  agent: string
  owner: string
  amountNano: number
  /** The day that it counts against, where that is not today: a correction belongs to its receipt's. */
  day?: string
  runId?: string
  taskId?: string
  caller?: string
  askedBy?: string
  lineage?: string[]
  /** Who gets a fee, or a transfer. */
  earner?: string
  earnerOwner?: string
  corrects?: number
  model?: string
  basis?: Basis
  heldNano?: number
  usage?: Usage
  rates?: Rates | null
  priceSource?: string
  rawUsage?: unknown
  transcriptId?: number
}

interface Priced {
  basis?: Basis | null
  rates?: Rates | null
}

/** What an entry adds to the counts of estimated and unknown calls, and to the cache's savings. */
export function marksOf(entry: Priced & Pick<Entry, 'kind' | 'usage'>, corrected?: Priced): [number, number, number] {
  if (entry.kind !== 'receipt' && entry.kind !== 'correction') return [0, 0, 0]
  const change = (measure: (priced: Priced) => number) => measure(entry) - (corrected ? measure(corrected) : 0)
  return [
    change(({ basis }) => Number(basis === 'estimated')),
    change(({ basis }) => Number(basis === 'unknown')),
    change(({ rates }) => cacheSavedNano(entry.usage ?? NO_USAGE, rates)),
  ]
}

function cacheSavedNano(usage: Usage, rates: Entry['rates']): number {
  if (!rates || usage.cachedInputTokens + usage.cacheWriteTokens === 0) return 0
  const uncached = { ...usage, cachedInputTokens: 0, cacheWriteTokens: 0, longWriteTokens: 0 }
  return costNano(uncached, rates) - costNano(usage, rates)
}

const INSERT = `insert into entries (at, day, kind, team_id, agent, owner, amount_nano, run_id, task_id, caller, asked_by,
  earner, earner_owner, corrects, model, basis, held_nano, input_tokens, cached_input_tokens,
  cache_write_tokens, output_tokens, reasoning_tokens, rates, raw_usage, long_write_tokens, lineage,
  transcript_id, price_source, estimated_calls, unknown_calls, cache_saved_nano)
  values (${'?, '.repeat(30)}?)`

/** Writes entries, and with each the balances that it moves. */
export class Entries {
  readonly #store: Store
  readonly #balances: Balances
  readonly #now: () => number

  constructor(store: Store, balances: Balances, now: () => number) {
    this.#store = store
    this.#balances = balances
    this.#now = now
  }

  /** A correction comes with how the entry that it corrects was priced. */
  post(entry: Entry, corrected?: Priced): number {
    const { kind, teamId, agent, amountNano, runId, usage = NO_USAGE } = entry
    const at = this.#now()
    const day = entry.day ?? dayOf(at)
    return this.#store.write(() => {
      const wallet = walletAccount(teamId, agent)
      if (kind === 'top-up') this.#balances.add(wallet, day, 0, amountNano)
      else if (kind === 'transfer') {
        this.#balances.add(wallet, day, 0, -amountNano)
        this.#balances.add(walletAccount(teamId, entry.earner ?? ''), day, 0, amountNano)
      } else if (kind !== 'claim' && amountNano !== 0) {
        if (entry.caller && entry.caller !== USER) this.#balances.add(entry.caller, day, amountNano, 0)
        this.#balances.add(wallet, day, amountNano, 0)
        // A fee moves money between agents. Only what goes to providers counts against the run and the folder.
        if (kind !== 'fee' && runId) {
          for (const account of [runAccount(runId), FOLDER_ACCOUNT]) this.#balances.add(account, day, amountNano, 0)
        }
      }
      const { lastInsertRowid } = this.#store
        .sql(INSERT)
        .run(
          [at, day, kind, teamId, agent, entry.owner, amountNano, runId, entry.taskId, entry.caller, entry.askedBy],
          [entry.earner, entry.earnerOwner, entry.corrects, entry.model, entry.basis, entry.heldNano ?? 0],
          [usage.inputTokens, usage.cachedInputTokens, usage.cacheWriteTokens, usage.outputTokens],
          [usage.reasoningTokens, JSON.stringify(entry.rates), JSON.stringify(entry.rawUsage)],
          [usage.longWriteTokens ?? 0, JSON.stringify(entry.lineage), entry.transcriptId, entry.priceSource],
          marksOf(entry, corrected),
        )
      const id = Number(lastInsertRowid)
      foldIfDue(this.#store, id)
      return id
    })
  }
}
