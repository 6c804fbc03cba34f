import { type Agent, agentIn } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { Store } from '../store/store.ts'

/** One agent's wallet, as its team file defines it. */
export interface Wallet extends Readonly<Agent['wallet']> {
  teamId: string
  agent: string
}

/** Who pays for something, and on whose behalf. */
export interface Payer {
  wallet: Wallet
  runId: string
  taskId: string
  contextId: string
  caller: string
  askedBy: string
  /** The agents of the tasks above. */
  lineage: string[]
}

export function walletOf(loaded: LoadedTeam, agent: string): Wallet {
  return { teamId: loaded.id, agent, ...agentIn(loaded.team, agent).wallet }
}

export const FOLDER_ACCOUNT = 'folder'
export const walletAccount = (teamId: string, agent: string) => `wallet:${teamId}/${agent}`
export const runAccount = (runId: string) => `run:${runId}`

/** The local calendar day, as 2027-01-31. */
export function dayOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/** Running totals per account and day, kept beside the entries so that checking a limit never sums history. */
export class Balances {
  readonly #store: Store
  readonly #now: () => number

  constructor(store: Store, now: () => number) {
    this.#store = store
    this.#now = now
  }

  add(account: string, day: string, spentNano: number, addedNano: number): void {
    this.#store
      .sql(
        `insert into balances values (?, ?, ?, ?) on conflict do update
         set spent_nano = spent_nano + excluded.spent_nano, added_nano = added_nano + excluded.added_nano`,
      )
      .run(account, day, spentNano, addedNano)
  }

  current(account: string, period: Wallet['period']): { spentNano: number; addedNano: number } {
    const today = dayOf(this.#now())
    const firstDay = { day: today, month: today.slice(0, 7), total: '' }[period]
    const row = this.#store
      .sql<{ spentNano: number | null; addedNano: number | null }>(
        'select sum(spent_nano) as spentNano, sum(added_nano) as addedNano from balances where account = ? and day >= ?',
      )
      .get(account, firstDay)
    return { spentNano: row?.spentNano ?? 0, addedNano: row?.addedNano ?? 0 }
  }
}
