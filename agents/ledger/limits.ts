import { formatUsd, usdToNano } from '../domain/money.ts'
import { WARN_AT, type WalletView } from '../domain/reports.ts'
import type { Wait } from '../domain/task-state.ts'
import type { Payer, Wallet } from './accounts.ts'
import type { HeldRoom, HoldKind, Room, Rooms } from './rooms.ts'

/** `blocked`: the money is there, but calls under way hold it. They end by themselves, so it is worth waiting. */
export type Verdict = 'fits' | 'blocked' | Wait

/** Held fees count as gone: their tasks may wait on a person for days, or on the very task that asks. */
const leftIn = ({ capNano, spentNano, inFeesNano }: HeldRoom) => capNano - spentNano - inFeesNano

function nameOf({ scope, caller }: Room, agent: string): string {
  const names = { wallet: `the wallet of ${agent}`, run: "the run's cap", folder: 'the monthly cap' }
  return scope === 'caller' ? `the daily budget of the caller ${caller}` : names[scope]
}

/** Decides whether an amount fits under every limit that it falls under. Call it in the write that takes the hold. */
export class Limits {
  readonly #rooms: Rooms

  constructor(rooms: Rooms) {
    this.#rooms = rooms
  }

  judge(kind: HoldKind, payer: Payer, amountNano: number): Verdict {
    if (amountNano === 0) return 'fits'
    const rooms = this.#rooms.withHolds(kind, payer)
    const short = rooms.find((room) => leftIn(room) < amountNano)
    if (short) return fundsWait(kind, payer.wallet.agent, amountNano, short)
    return rooms.some((room) => leftIn(room) - room.inCallsNano < amountNano) ? 'blocked' : 'fits'
  }

  /** Call once the amount is entered. One sentence for each limit that it has just taken past the warning mark. */
  warnings(kind: HoldKind, payer: Payer, amountNano: number): string[] {
    if (amountNano === 0) return []
    return this.#rooms
      .of(kind, payer)
      .filter(({ capNano, spentNano }) => spentNano >= capNano * WARN_AT && spentNano - amountNano < capNano * WARN_AT)
      .map((room) => {
        const used = `${formatUsd(room.spentNano)} of ${formatUsd(room.capNano)}`
        return `${WARN_AT * 100}% or more of ${nameOf(room, payer.wallet.agent)} is spent: ${used}.`
      })
  }

  view(wallet: Wallet): WalletView {
    const { agent, owner, period } = wallet
    const [room] = this.#rooms.withHolds('fee', { wallet, runId: '', caller: '' })
    const { spentNano, inCallsNano, inFeesNano } = room
    const budgetNano = usdToNano(wallet.budget)
    const held = { heldNano: inCallsNano + inFeesNano, leftNano: leftIn(room) - inCallsNano }
    return { agent, owner, period, budgetNano, addedNano: room.capNano - budgetNano, spentNano, ...held }
  }
}

function fundsWait(kind: HoldKind, agent: string, amountNano: number, room: HeldRoom): Wait {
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
