import { formatUsd, usdToNano } from '../domain/money.ts'
import { WARN_AT, type WalletView } from '../domain/reports.ts'
import { callerNameOf } from '../domain/serving.ts'
import type { Shortfall, Wait } from '../domain/task-state.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import { type Balances, FOLDER_ACCOUNT, type Payer, runAccount, type Wallet, walletAccount } from './accounts.ts'

export type HoldKind = 'call' | 'fee'

/** `blocked`: the money is there, but calls under way hold it. They end by themselves, so it is worth waiting. */
export type Verdict = 'fits' | 'blocked' | Wait

interface Room {
  scope: Shortfall['scope']
  caller?: string
  capNano: number
  spentNano: number
  inCallsNano: number
  inFeesNano: number
}

/** Held fees count as gone: their tasks may wait on a person for days, or on the very task that asks. */
const leftIn = ({ capNano, spentNano, inFeesNano }: Room) => capNano - spentNano - inFeesNano

function nameOf({ scope, caller }: Room, agent: string): string {
  const names = { wallet: `the wallet of ${agent}`, run: "the run's cap", folder: 'the monthly cap' }
  return scope === 'caller' ? `the daily budget of the caller ${caller}` : names[scope]
}

/** Decides whether an amount fits under every limit that it falls under. Call it in the write that takes the hold. */
export class Limits {
  readonly #store: Store
  readonly #balances: Balances
  readonly #settings: SettingsTable

  constructor(store: Store, balances: Balances, settings: SettingsTable) {
    this.#store = store
    this.#balances = balances
    this.#settings = settings
  }

  judge(kind: HoldKind, payer: Payer, amountNano: number): Verdict {
    if (amountNano === 0) return 'fits'
    const rooms = this.#rooms(kind, payer)
    const short = rooms.find((room) => leftIn(room) < amountNano)
    if (short) return fundsWait(kind, payer.wallet.agent, amountNano, short)
    return rooms.some((room) => leftIn(room) - room.inCallsNano < amountNano) ? 'blocked' : 'fits'
  }

  /** Call once the amount is entered. One sentence for each limit that it has just taken past the warning mark. */
  warnings(kind: HoldKind, payer: Payer, amountNano: number): string[] {
    if (amountNano === 0) return []
    return this.#rooms(kind, payer)
      .filter(({ capNano, spentNano }) => spentNano >= capNano * WARN_AT && spentNano - amountNano < capNano * WARN_AT)
      .map((room) => {
        const used = `${formatUsd(room.spentNano)} of ${formatUsd(room.capNano)}`
        return `${WARN_AT * 100}% or more of ${nameOf(room, payer.wallet.agent)} is spent: ${used}.`
      })
  }

  #rooms(kind: HoldKind, payer: Payer): Room[] {
    const caller = callerNameOf(payer.caller)
    return [
      this.#walletRoom(payer.wallet),
      ...(kind === 'call' ? this.#providerRooms(payer.runId) : []),
      ...(caller ? [this.#callerRoom(caller, payer.caller)] : []),
    ]
  }

  view(wallet: Wallet): WalletView {
    const { agent, owner, period } = wallet
    const room = this.#walletRoom(wallet)
    const { spentNano, inCallsNano, inFeesNano } = room
    const budgetNano = usdToNano(wallet.budget)
    const held = { heldNano: inCallsNano + inFeesNano, leftNano: leftIn(room) - inCallsNano }
    return { agent, owner, period, budgetNano, addedNano: room.capNano - budgetNano, spentNano, ...held }
  }

  #walletRoom(wallet: Wallet): Room {
    const account = walletAccount(wallet.teamId, wallet.agent)
    const { spentNano, addedNano } = this.#balances.current(account, wallet.period)
    const held = { inCallsNano: this.#held('call', account), inFeesNano: this.#held('fee', account) }
    return { scope: 'wallet', capNano: usdToNano(wallet.budget) + addedNano, spentNano, ...held }
  }

  #callerRoom(caller: string, principal: string): Room {
    const {
      capNano = 0,
      inCallsNano = 0,
      inFeesNano = 0,
    } = this.#store
      .sql<{ capNano: number; inCallsNano: number; inFeesNano: number }>(
        `select coalesce((select daily_budget_nano from callers where name = ? and revoked_at is null), 0) as capNano,
             coalesce(sum(amount_nano) filter (where kind = 'call'), 0) as inCallsNano,
             coalesce(sum(amount_nano) filter (where kind = 'fee'), 0) as inFeesNano
           from holds where caller = ?`,
      )
      .get(caller, principal) ?? {}
    const { spentNano } = this.#balances.current(principal, 'day')
    return { scope: 'caller', caller, capNano, spentNano, inCallsNano, inFeesNano }
  }

  #providerRooms(runId: string): Room[] {
    const {
      capNano = 0,
      inRun = 0,
      inFolder = 0,
    } = this.#store
      .sql<{ capNano: number; inRun: number; inFolder: number }>(
        `select (select cap_nano from runs where id = @runId) as capNano,
             coalesce(sum(amount_nano) filter (where run_id = @runId), 0) as inRun,
             coalesce(sum(amount_nano), 0) as inFolder
           from holds where kind = 'call'`,
      )
      .get({ runId }) ?? {}
    const runSpent = this.#balances.current(runAccount(runId), 'total').spentNano
    const folderSpent = this.#balances.current(FOLDER_ACCOUNT, 'month').spentNano
    return [
      { scope: 'run', capNano, spentNano: runSpent, inFeesNano: 0, inCallsNano: inRun },
      {
        scope: 'folder',
        capNano: this.#settings.get().monthlyCapNano,
        spentNano: folderSpent,
        inFeesNano: 0,
        inCallsNano: inFolder,
      },
    ]
  }

  #held(kind: HoldKind, account: string): number {
    const sum = this.#store.sql<{ nano: number | null }>(
      'select sum(amount_nano) as nano from holds where kind = ? and wallet = ?',
    )
    return sum.get(kind, account)?.nano ?? 0
  }
}

function fundsWait(kind: HoldKind, agent: string, amountNano: number, room: Room): Wait {
  const { scope, caller } = room
  const leftNano = leftIn(room)
  const neededNano = amountNano - leftNano
  const need = kind === 'fee' ? 'The next fee is' : 'The next model call could cost up to'
  const limit = nameOf(room, agent)
  const remedy = scope === 'wallet' ? 'Top it up' : 'Raise it'
  const question =
    `${need} ${formatUsd(amountNano)}, and ${limit} has ${formatUsd(Math.max(0, leftNano))} left. ` +
    `${remedy} by at least ${formatUsd(neededNano)} to go on.`
  return { kind: 'funds', question, shortfall: { scope, agent, caller, neededNano } }
}
