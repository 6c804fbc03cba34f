import { randomUUID } from 'node:crypto'
import type { Artifact, Part } from '../domain/a2a.ts'
import { usdToNano } from '../domain/money.ts'
import { type EndState, hasEnded, isPaused } from '../domain/task-state.ts'
import { agentIn, agentName } from '../domain/team.ts'
import { type Payer, walletOf } from '../ledger/accounts.ts'
import type { Ledger } from '../ledger/ledger.ts'
import { timeOrderedId } from '../store/ids.ts'
import type { ActiveRun } from './active-run.ts'
import type { NewTask, Status } from './lifecycle.ts'
import { toldText } from './protocol-task.ts'
import type { TaskRecord, TaskTable } from './task-table.ts'

export interface Dispatcher {
  tasks: TaskTable
  ledger: Ledger
  open(run: ActiveRun, task: NewTask): void
  wake(run: ActiveRun, task: TaskRecord): void
}

/** The working task that the children belong to. */
type Parent = {
  task: TaskRecord
  run: ActiveRun
  signal: AbortSignal
  payer: Payer
  attempt(perform: () => Promise<void>): Promise<void>
  pauseIfStuck(): void
}

export interface Send extends Pick<TaskRecord, 'agent' | 'via' | 'senders' | 'above' | 'contextId' | 'inherits'> {
  parts: Part[]
}

export interface Outcome {
  state: EndState
  artifacts: Artifact[]
  reason: string
}

/** The tasks that one task has sent: it starts them, a few at a time, and hears how they end. */
export class Children {
  readonly #parent: Parent
  readonly #dispatcher: Dispatcher
  readonly #fresh: boolean
  readonly #awaited = new Map<string, (outcome: Outcome) => void>()
  readonly #working = new Set<string>()
  readonly #paused = new Map<string, Status>()
  readonly #queue: (() => void)[] = []
  #admitted = 0
  #starting = 0
  #sentAny = false

  constructor(parent: Parent, dispatcher: Dispatcher, fresh: boolean) {
    this.#parent = parent
    this.#dispatcher = dispatcher
    this.#fresh = fresh
  }

  get working(): number {
    return this.#working.size
  }

  get sentAny(): boolean {
    return this.#sentAny
  }

  /** False where it is certain that the task has left nothing open under it. */
  get mayBeOpen(): boolean {
    return !this.#fresh || this.#awaited.size > 0
  }

  find(stepKey: string): TaskRecord | undefined {
    return this.#fresh ? undefined : this.#dispatcher.tasks.child(this.#parent.task, stepKey)
  }

  /** Sends a message as the step `stepKey`, or finds the task that this step made before, and waits for its end. */
  async call(stepKey: string, send: Send): Promise<Outcome> {
    this.#sentAny = true
    const known = this.find(stepKey)
    const ended = known && outcomeOf(known)
    if (ended) return ended
    const taskId = known?.taskId ?? timeOrderedId()
    const outcome = new Promise<Outcome>((resolve) => this.#awaited.set(taskId, resolve))
    // A known task that is still `submitted` was cut off by a crash.
    if (known && known.state !== 'submitted') this.changed(known)
    else await this.#parent.attempt(() => this.#start(taskId, stepKey, send, known !== undefined))
    return outcome
  }

  changed(child: TaskRecord): void {
    const { taskId, state, agent, statusText, answerable } = child
    this.#paused.delete(taskId)
    if (state === 'working') this.#working.add(taskId)
    else this.#working.delete(taskId)
    if (isPaused(state)) {
      this.#paused.set(taskId, {
        state,
        text: `${agentName(agent, agentIn(this.#parent.run.loaded.team, agent))}: ${statusText}`,
        answerable: answerable ?? undefined,
      })
    }
    const outcome = outcomeOf(child)
    if (outcome) {
      this.#awaited.get(taskId)?.(outcome)
      this.#awaited.delete(taskId)
    }
    this.admit()
    this.#parent.pauseIfStuck()
  }

  /** The status of a task that waits only for those under it. What its caller can answer comes first. */
  pausedStatus(): Status | undefined {
    const paused = this.#paused
    return paused.values().find((status) => status.answerable) ?? paused.values().next().value
  }

  /** Lets queued sends go while there is room; all of them, to fail, once the task has stopped. */
  admit(): void {
    const room = this.#parent.signal.aborted ? Number.POSITIVE_INFINITY : this.#parent.run.loaded.team.limits.fanOut
    while (this.#admitted < this.#queue.length && this.#starting + this.#working.size < room) {
      this.#starting += 1
      this.#queue[this.#admitted++]?.()
    }
  }

  async #start(taskId: string, stepKey: string, { parts, ...send }: Send, again: boolean): Promise<void> {
    const parent = this.#parent
    const { run, signal } = parent
    const { ledger, tasks } = this.#dispatcher
    const begin = () => {
      if (again) return this.#dispatcher.wake(run, tasks.get(taskId))
      const message = { messageId: randomUUID(), role: 'ROLE_USER' as const, parts, contextId: send.contextId }
      const { runId, taskId: parentId } = parent.task
      const lineage = [...parent.task.lineage, parent.task.agent]
      const depth = parent.task.depth + Number(send.via === 'connection')
      this.#dispatcher.open(run, { ...send, taskId, runId, parentId, stepKey, depth, lineage, message })
    }
    await new Promise<void>((resolve) => {
      this.#queue.push(resolve)
      this.admit()
    })
    let counted = false
    try {
      signal.throwIfAborted()
      if (!again) run.use('tasks')
      counted = !again
      const amountNano = usdToNano(agentIn(run.loaded.team, send.agent).fee)
      const payer = { ...parent.payer, taskId, wallet: walletOf(run.loaded, send.senders[0]) }
      if (amountNano === 0 || (again && ledger.feeHold(taskId))) begin()
      else await ledger.holdFee({ payer, earner: walletOf(run.loaded, send.agent), amountNano }, signal, begin)
    } catch (error) {
      if (counted) run.giveBack('tasks')
      throw error
    } finally {
      this.#starting -= 1
      this.admit()
    }
  }
}

function outcomeOf(task: TaskRecord): Outcome | undefined {
  const { state, artifacts } = task
  return hasEnded(state) ? { state, artifacts, reason: toldText(task) ?? '' } : undefined
}
