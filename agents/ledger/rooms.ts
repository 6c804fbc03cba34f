import { usdToNano } from '../domain/money.ts'
import { callerNameOf } from '../domain/serving.ts'
import type { Shortfall } from '../domain/task-state.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import { type Balances, balanceOf, FOLDER_ACCOUNT, type Payer, runAccount, walletAccount } from './accounts.ts'

export type HoldKind = 'call' | 'fee'

/** One limit that an amount falls under, and how much of it is spent. */
export interface Room {
  scope: Shortfall['scope']
  caller?: string
  capNano: number
  spentNano: number
}

export type HeldRoom = Room & { inCallsNano: number; inFeesNano: number }

type Spender = Pick<Payer, 'wallet' | 'runId' | 'caller'>
type ByScope = Record<Room['scope'], number>

const SPENT = balanceOf('spent_nano')
const STANDING = `select ${balanceOf('added_nano')} as added, ${SPENT} as wallet, ${SPENT} as run, ${SPENT} as folder,
  ${SPENT} as caller, coalesce((select cap_nano from runs where id = ?), 0) as runCap,
  coalesce((select daily_budget_nano from callers where name = ? and revoked_at is null), 0) as callerCap`

const sumOf = (condition: string) => `coalesce(sum(amount_nano) filter (where ${condition}), 0)`
const feesOf = (column: string) => `(select ${sumOf('true')} from holds where kind = 'fee' and ${column} = ?)`
const HELD = `select ${sumOf('wallet = ?')} as wallet, ${sumOf('run_id = ?')} as run, ${sumOf('true')} as folder,
  ${sumOf('caller = ?')} as caller, ${feesOf('wallet')} as walletFees, iif(?, ${feesOf('caller')}, 0) as callerFees
  from holds where kind = 'call'`

/** Reads how a payer stands under each of its limits. Each paid call asks twice, so all limits share a statement. */
export class Rooms {
  readonly #store: Store
  readonly #balances: Balances
  readonly #settings: SettingsTable

  constructor(store: Store, balances: Balances, settings: SettingsTable) {
    this.#store = store
    this.#balances = balances
    this.#settings = settings
  }

  /** The wallet comes first. A fee goes to no provider, so the run's cap and the monthly cap leave it out. */
  of(kind: HoldKind, { wallet, runId, caller: principal }: Spender): [Room, ...Room[]] {
    const balances = this.#balances
    const caller = callerNameOf(principal)
    const own = [walletAccount(wallet.teamId, wallet.agent), balances.firstDayOf(wallet.period)]
    const row = this.#store
      .sql<ByScope & Record<'added' | 'runCap' | 'callerCap', number>>(STANDING)
      .get(
        own,
        own,
        [runAccount(runId), balances.firstDayOf('total')],
        [FOLDER_ACCOUNT, balances.firstDayOf('month')],
        [principal, balances.firstDayOf('day')],
        runId,
        caller,
      )
    if (!row) throw new Error('The balances gave no row')
    const rooms: [Room, ...Room[]] = [
      { scope: 'wallet', capNano: usdToNano(wallet.budget) + row.added, spentNano: row.wallet },
    ]
    if (kind === 'call') {
      rooms.push({ scope: 'run', capNano: row.runCap, spentNano: row.run })
      rooms.push({ scope: 'folder', capNano: this.#settings.one('monthlyCapNano'), spentNano: row.folder })
    }
    if (caller) rooms.push({ scope: 'caller', caller, capNano: row.callerCap, spentNano: row.caller })
    return rooms
  }

  withHolds(kind: HoldKind, spender: Spender): [HeldRoom, ...HeldRoom[]] {
    const { wallet, runId, caller } = spender
    const account = walletAccount(wallet.teamId, wallet.agent)
    const row = this.#store
      .sql<ByScope & Record<'walletFees' | 'callerFees', number>>(HELD)
      .get(account, runId, caller, account, Number(callerNameOf(caller) !== undefined), caller)
    if (!row) throw new Error('The holds gave no row')
    const fees: ByScope = { wallet: row.walletFees, caller: row.callerFees, run: 0, folder: 0 }
    const held = (room: Room) => ({ ...room, inCallsNano: row[room.scope], inFeesNano: fees[room.scope] })
    const [first, ...others] = this.of(kind, spender)
    return [held(first), ...others.map(held)]
  }
}
