import { formatUsd, usdToNano } from '../domain/money.ts'
import type { WalletView } from '../domain/reports.ts'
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
  leftNano: number
  inCallsNano: number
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
    const rooms = [this.#walletRoom(payer.wallet), ...(kind === 'call' ? this.#providerRooms(payer.runId) : [])]
    const caller = callerNameOf(payer.caller)
    if (caller) rooms.push(this.#callerRoom(caller, payer.caller))
    const short = rooms.find((room) => room.leftNano < amountNano)
    if (short) return fundsWait(kind, payer.wallet.agent, amountNano, short)
    return rooms.some((room) => room.leftNano - room.inCallsNano < amountNano) ? 'blocked' : 'fits'
  }

  view(wallet: Wallet): WalletView {
    const { agent, owner, period } = wallet
    const account = walletAccount(wallet.teamId, agent)
    const { spentNano, addedNano } = this.#balances.current(account, period)
    const budgetNano = usdToNano(wallet.budget)
    const heldNano = this.#held('call', account) + this.#held('fee', account)
    const leftNano = budgetNano + addedNano - spentNano - heldNano
    return { agent, owner, period, budgetNano, addedNano, spentNano, heldNano, leftNano }
  }

  /** Held fees count as spent here: their tasks may wait on a person for days, or on the very task that asks. */
  #walletRoom(wallet: Wallet): Room {
    const inCallsNano = this.#held('call', walletAccount(wallet.teamId, wallet.agent))
    return { scope: 'wallet', leftNano: this.view(wallet).leftNano + inCallsNano, inCallsNano }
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
    const leftNano = capNano - this.#balances.current(principal, 'day').spentNano - inFeesNano
    return { scope: 'caller', caller, leftNano, inCallsNano }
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
      { scope: 'run', leftNano: capNano - runSpent, inCallsNano: inRun },
      { scope: 'folder', leftNano: this.#settings.get().monthlyCapNano - folderSpent, inCallsNano: inFolder },
    ]
  }

  #held(kind: HoldKind, account: string): number {
    const sum = this.#store.sql<{ nano: number | null }>(
      'select sum(amount_nano) as nano from holds where kind = ? and wallet = ?',
    )
    return sum.get(kind, account)?.nano ?? 0
  }
}

function fundsWait(kind: HoldKind, agent: string, amountNano: number, { scope, caller, leftNano }: Room): Wait {
  const neededNano = amountNano - leftNano
  const need = kind === 'fee' ? 'The next fee is' : 'The next model call could cost up to'
  const limit = {
    wallet: `the wallet of ${agent}`,
    run: "the run's cap",
    folder: 'the monthly cap',
    caller: `the daily budget of the caller ${caller}`,
  }[scope]
  const remedy = scope === 'wallet' ? 'Top it up' : 'Raise it'
  const question =
    `${need} ${formatUsd(amountNano)}, and ${limit} has ${formatUsd(Math.max(0, leftNano))} left. ` +
    `${remedy} by at least ${formatUsd(neededNano)} to go on.`
  return { kind: 'funds', question, shortfall: { scope, agent, caller, neededNano } }
}
