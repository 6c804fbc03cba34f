import { type Basis, costNano, type Rates, type Spend, type Usage } from '../domain/cost.ts'
import { exactUsd } from '../domain/money.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import type { WalletView } from '../domain/reports.ts'
import { agentName } from '../domain/team.ts'
import { Files } from '../store/files.ts'
import type { Journal } from '../store/journal.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import { Balances, FOLDER_ACCOUNT, type Payer, type Wallet, walletAccount } from './accounts.ts'
import { Entries } from './entries.ts'
import { Limits } from './limits.ts'
import { type HoldKind, Rooms } from './rooms.ts'
import { Transcripts } from './transcripts.ts'

/** A hold that another process settles wakes nobody here, so those who wait look again this often. */
const RECHECK_MS = 200

/** A paid call. `estimate` is what it is settled at if its process dies. Null rates mean that the price is unknown. */
export interface Call {
  payer: Payer
  model: string
  rates: Rates | null
  boundNano: number
  estimate: Usage
  estimateNano?: number
  priceSource?: string
  transcriptId?: number
}

interface CallHold extends Call {
  id: number
}

/** `payer.taskId` is the task that the fee is for. */
export interface Fee {
  payer: Payer
  earner: Wallet
  amountNano: number
}

interface Bill {
  usage: Usage
  basis: Exclude<Basis, 'unknown'>
  rawUsage?: unknown
  /** What came back, for the receipt's transcript. */
  reply?: string
  /** The cost, where it does not come from tokens and rates: a provider's own figure, or a tool's price. */
  costNano?: number
}

/** The one path that spends money: hold the worst case, then settle the hold or release it, once. */
export class Ledger {
  readonly entries: Entries
  readonly transcripts: Transcripts
  readonly #store: Store
  readonly #journal: Journal
  readonly #balances: Balances
  readonly #limits: Limits
  readonly #waiting = new Set<() => void>()

  constructor(store: Store, journal: Journal, settings: SettingsTable, now: () => number) {
    const balances = new Balances(store, now)
    this.entries = new Entries(store, balances, now)
    this.#limits = new Limits(new Rooms(store, balances, settings))
    this.transcripts = new Transcripts(store, new Files(store))
    this.#balances = balances
    this.#store = store
    this.#journal = journal
  }

  /** Resolves once the hold is on record, and with it the request that is about to go. Throws `Pause` if funds are short. */
  async holdCall(call: Call, signal: AbortSignal, request?: string): Promise<CallHold> {
    const { payer, boundNano } = call
    const hold = await this.#whenItFits('call', payer, boundNano, signal, () => {
      const thread = `${payer.contextId}/${payer.wallet.agent}`
      const held = {
        ...call,
        transcriptId: request === undefined ? undefined : this.transcripts.keepRequest(thread, request),
      }
      return { ...held, id: this.#insertHold('call', held, boundNano) }
    })
    await this.#store.committed()
    return hold
  }

  /** Runs `send` in the write that holds the fee, so that there is never one without the other. */
  holdFee(fee: Fee, signal: AbortSignal, send: () => void): Promise<void> {
    return this.#whenItFits('fee', fee.payer, fee.amountNano, signal, () => {
      this.#insertHold('fee', fee, fee.amountNano)
      send()
    })
  }

  settle(hold: CallHold, { usage, rawUsage, ...bill }: Bill): void {
    const { payer, model, rates, boundNano: heldNano, priceSource, transcriptId } = hold
    const amountNano = bill.costNano ?? (rates ? costNano(usage, rates) : 0)
    // What is free costs exactly nothing, however rough the count of its tokens.
    const priced = rates !== null || bill.costNano !== undefined
    const basis = !priced ? 'unknown' : heldNano === 0 && amountNano === 0 ? 'reported' : bill.basis
    this.#store.write(() => {
      if (!this.release(hold.id)) return
      const entry = { ...entryFor(payer), amountNano, model, basis, heldNano, usage, rates, rawUsage } as const
      const entryId = this.entries.post({ kind: 'receipt', ...entry, priceSource, transcriptId })
      if (transcriptId && bill.reply) this.transcripts.keepReply(transcriptId, bill.reply)
      const { inputTokens, cachedInputTokens, outputTokens } = usage
      const spend = { calls: 1, inputTokens, cachedInputTokens, outputTokens, costNano: amountNano, basis } as const
      this.#journal.append(payer, { type: 'cost', entryId, agent: payer.wallet.agent, spend })
      this.#warn('call', payer, amountNano)
      if (amountNano > heldNano) {
        const text = `${model} billed more than its request allowed, so a limit may have been passed. The receipt has the true cost.`
        this.#journal.append(payer, { type: 'note', text })
      }
    })
  }

  /** Ends a hold with nothing to pay. False if it had already ended. */
  release(holdId: number): boolean {
    const { changes } = this.#store.run('delete from holds where id = ?', [holdId])
    for (const wake of this.#waiting) wake()
    return changes > 0
  }

  feeHold(taskId: string): { id: number; purpose: string } | undefined {
    return this.#store.sql(`select id, purpose from holds where task_id = ? and kind = 'fee'`).get(taskId)
  }

  /** Pays the fee held for a task, if there is one, or gives it back. */
  closeFee(taskId: string, pay: boolean): void {
    this.#store.write(() => {
      const hold = this.feeHold(taskId)
      if (!hold) return
      this.release(hold.id)
      if (!pay) return
      const { payer, earner, amountNano }: Fee = JSON.parse(hold.purpose)
      const earning = { earner: earner.agent, earnerOwner: earner.owner }
      const entryId = this.entries.post({ kind: 'fee', ...entryFor(payer), ...earning, amountNano })
      this.#journal.append(payer, { type: 'fee', entryId, payer: payer.wallet.agent, earner: earner.agent, amountNano })
      this.#warn('fee', payer, amountNano)
    })
  }

  /** After a crash: the provider may have billed each call that was under way. */
  settleAbandoned(runId: string): void {
    const holds = this.#store
      .sql<{ id: number; purpose: string }>(`select id, purpose from holds where kind = 'call' and run_id = ?`)
      .all(runId)
    for (const { id, purpose } of holds) {
      const call: Call = JSON.parse(purpose)
      this.settle({ ...call, id }, { usage: call.estimate, costNano: call.estimateNano, basis: 'estimated' })
      const text = `${agentName(call.payer.wallet.agent)}’s call of ${call.model} was cut off. It may have been billed, so its cost is estimated.`
      this.#journal.append(call.payer, { type: 'note', text })
    }
  }

  /** Notes what a remote agent says that its task cost, or with null that it said nothing. No money moves. */
  recordClaim(payer: Payer, spend: Spend | null): void {
    this.#store.write(() => {
      const claimed = { amountNano: spend?.costNano ?? 0, basis: spend?.basis, rawUsage: spend }
      const entryId = this.entries.post({ kind: 'claim', ...entryFor(payer), ...claimed })
      this.#journal.append(payer, { type: 'claim', entryId, agent: payer.wallet.agent, spend })
    })
  }

  /** A caller's spending today: provider costs, and the fees that its runs drew from wallets. */
  spentToday(principal: string): number {
    return this.#balances.spent(principal, 'day')
  }

  spentThisMonth(): number {
    return this.#balances.spent(FOLDER_ACCOUNT, 'month')
  }

  topUp({ teamId, agent, owner }: Wallet, amountNano: number): void {
    this.entries.post({ kind: 'top-up', teamId, agent, owner, amountNano })
  }

  /** Moves budget that is neither spent nor held. */
  transfer(from: Wallet, to: Wallet, amountNano: number): void {
    this.#store.write(() => {
      const { leftNano } = this.wallet(from)
      if (leftNano < amountNano) {
        throw new Refusal('bad-input', `The wallet of ${from.agent} has only $${exactUsd(Math.max(0, leftNano))} left.`)
      }
      const { teamId, agent, owner } = from
      this.entries.post({ kind: 'transfer', teamId, agent, owner, earner: to.agent, earnerOwner: to.owner, amountNano })
    })
  }

  /** Notes that a skill answered a task, with no model and no cost. */
  recordSkillAnswer(payer: Payer): void {
    this.entries.post({ kind: 'skill', ...entryFor(payer), amountNano: 0 })
  }

  wallet(wallet: Wallet): WalletView {
    return this.#limits.view(wallet)
  }

  /** Runs `take` in the write in which the amount fits. */
  async #whenItFits<Result>(
    kind: HoldKind,
    payer: Payer,
    amountNano: number,
    signal: AbortSignal,
    take: () => Result,
  ): Promise<Result> {
    for (;;) {
      signal.throwIfAborted()
      const taken = this.#store.write(() => {
        const verdict = this.#limits.judge(kind, payer, amountNano)
        if (verdict === 'blocked') return undefined
        if (verdict !== 'fits') throw new Pause(verdict)
        return { result: take() }
      })
      if (taken) return taken.result
      await this.#nextRelease()
    }
  }

  #insertHold(kind: HoldKind, purpose: Call | Fee, amountNano: number): number {
    const { runId, taskId, caller, wallet } = purpose.payer
    const { lastInsertRowid } = this.#store
      .sql(
        'insert into holds (kind, run_id, task_id, wallet, caller, amount_nano, purpose) values (?, ?, ?, ?, ?, ?, ?)',
      )
      .run(kind, runId, taskId, walletAccount(wallet.teamId, wallet.agent), caller, amountNano, JSON.stringify(purpose))
    return Number(lastInsertRowid)
  }

  #warn(kind: HoldKind, payer: Payer, amountNano: number): void {
    for (const text of this.#limits.warnings(kind, payer, amountNano))
      this.#journal.append(payer, { type: 'note', text })
  }

  async #nextRelease(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(resolve, RECHECK_MS)
    this.#waiting.add(resolve)
    await promise
    this.#waiting.delete(resolve)
    clearTimeout(timer)
  }
}

function entryFor({ wallet: { teamId, agent, owner }, runId, taskId, caller, askedBy, lineage }: Payer) {
  return { teamId, agent, owner, runId, taskId, caller, askedBy, lineage }
}
