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

let lastDay = { minute: Number.NaN, day: '' }

/** The local calendar day, as 2027-01-31. It is asked for many times a call, and changes only on the minute. */
export function dayOf(at: number): string {
  const minute = Math.floor(at / 60_000)
  if (minute !== lastDay.minute) {
    lastDay = { minute, day: new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10) }
  }
  return lastDay.day
}

/** SQL for one column of an account's balance. Its parameters are the account and the first day. */
export const balanceOf = (column: 'spent_nano' | 'added_nano') =>
  `(select coalesce(sum(${column}), 0) from balances where account = ? and day >= ?)`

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

  firstDayOf(period: Wallet['period']): string {
    const today = dayOf(this.#now())
    return period === 'day' ? today : period === 'month' ? today.slice(0, 7) : ''
  }

  spent(account: string, period: Wallet['period']): number {
    const select = this.#store.sql<{ nano: number }>(`select ${balanceOf('spent_nano')} as nano`)
    return select.get(account, this.firstDayOf(period))?.nano ?? 0
  }
}
