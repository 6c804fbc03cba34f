import type { Artifact, Part } from '../domain/a2a.ts'
import type { Fact, Facts } from '../domain/events.ts'
import { Pause } from '../domain/refusal.ts'
import type { Answer, EndState, Wait } from '../domain/task-state.ts'
import { type Agent, agentIn, agentName } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import { type Payer, walletOf } from '../ledger/accounts.ts'
import type { Journal } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import type { ActiveRun } from './active-run.ts'
import { ArtifactSet } from './artifact-set.ts'
import { Children, type Dispatcher } from './children.ts'
import type { Lifecycle, Status } from './lifecycle.ts'
import { statusWhileWaiting } from './protocol-task.ts'
import { previewOf } from './task-facts.ts'
import type { TaskRecord } from './task-table.ts'

export interface Runtime extends Dispatcher {
  store: Store
  journal: Journal
  lifecycle: Lifecycle
  stop(activation: Activation, status: Status): void
}

/** Thrown by work whose ending was decided elsewhere, as a remote agent's is. */
export class Ending extends Error {
  override readonly name = 'Ending'
  readonly state: EndState

  constructor(state: EndState, reason: string) {
    super(reason)
    this.state = state
  }
}

export function payerOf(loaded: LoadedTeam, task: TaskRecord): Payer {
  const { runId, taskId, contextId, agent, caller, senders, lineage } = task
  return { wallet: walletOf(loaded, agent), runId, taskId, contextId, caller, askedBy: senders[0], lineage }
}

// One reason for all: making an error for each task that ends would cost more than the rest of ending it.
const DROPPED = new Error('The task has stopped')

/**
 * A task while it works, and all that its work may do. Work runs from the top each time that the task wakes: steps that
 * finished before give their stored result, so nothing is done twice. What has to wait for a person is parked;
 * once nothing else is going on, the task pauses and this object is dropped.
 */
export class Activation {
  readonly task: TaskRecord
  readonly run: ActiveRun
  readonly agent: Agent
  readonly children: Children
  readonly artifacts: ArtifactSet
  readonly #runtime: Runtime
  readonly #steps: Map<string, unknown>
  readonly #abort = new AbortController()
  readonly #leaveRun: () => void
  #busy = 0
  #feesReturned = 0
  readonly #parked: { wait: Wait; waitKey?: string; wake(): void }[] = []

  /** `fresh`: the task has never worked before, so it has no steps or children to look up. */
  constructor(runtime: Runtime, run: ActiveRun, task: TaskRecord, fresh: boolean) {
    this.task = task
    this.run = run
    this.agent = this.agentOf(task.agent)
    this.children = new Children(this, runtime, fresh)
    this.artifacts = new ArtifactSet(task.artifacts)
    this.#runtime = runtime
    this.#steps = fresh ? new Map() : runtime.journal.steps(task.taskId)
    this.#leaveRun = run.enter()
  }

  /** Aborted when the task ends or pauses. */
  get signal(): AbortSignal {
    return this.#abort.signal
  }

  agentOf(id: string): Agent {
    return agentIn(this.run.loaded.team, id)
  }

  /** As the window shows it. */
  nameOf(id: string): string {
    return agentName(id, this.agentOf(id))
  }

  get payer(): Payer {
    return payerOf(this.run.loaded, this.task)
  }

  /** Does something once for the life of the task. The result must survive JSON. Real waiting goes in `attempt`. */
  async step<Result>(key: string, what: Omit<Facts['step'], 'durationMs'>, perform: () => Promise<Result>) {
    if (this.#steps.has(key)) return this.#steps.get(key) as Result
    const startedAt = Date.now()
    const result = await perform()
    this.#store(key, { type: 'step', ...what, durationMs: Date.now() - startedAt }, result)
    return result
  }

  /** Tells the user something, once for the life of the task. */
  note(key: string, text: string): void {
    if (!this.#steps.has(key)) this.#store(key, { type: 'note', text }, null)
  }

  /** Changes the task's message, once for the life of the task. */
  amend(key: string, parts: Part[]): void {
    if (this.#steps.has(key)) return
    this.task.message = { ...this.task.message, parts }
    this.#runtime.store.write(() => {
      this.#store(key, { type: 'edited', request: previewOf(parts) }, null)
      this.#runtime.tasks.setMessage(this.task)
    })
  }

  /** Keeps the task working while `perform` goes on. If that throws `Pause`, this waits instead. */
  async attempt<Result>(perform: () => Promise<Result>): Promise<Result> {
    for (;;) {
      this.signal.throwIfAborted()
      const done = this.busy()
      const feesReturned = this.#feesReturned
      let parked: Promise<void> | undefined
      try {
        return await perform()
      } catch (error) {
        if (!(error instanceof Pause)) throw error
        if (feesReturned === this.#feesReturned) parked = this.#park(error.wait)
      } finally {
        done()
      }
      await parked
    }
  }

  async answerTo(key: string, wait: Wait): Promise<Answer> {
    while (!this.#steps.has(key)) await this.#park(wait, key)
    return this.#steps.get(key) as Answer
  }

  /** Has all that waits try again, because an answer has come or money has been freed while the task was working. */
  retry(): void {
    for (const [key, body] of this.#runtime.journal.steps(this.task.taskId)) this.#steps.set(key, body)
    for (const { wake } of this.#parked.splice(0)) wake()
  }

  /** A task under it has ended without earning its fee, so money that was short may be there now. */
  feeReturned(): void {
    this.#feesReturned += 1
    if (this.#parked.some(({ wait }) => wait.kind === 'funds')) this.retry()
  }

  /** Keeps the task from pausing, and its run from being given up, until the result is called. */
  busy(): () => void {
    const leaveRun = this.run.enter()
    this.#busy += 1
    return () => {
      this.#busy -= 1
      this.pauseIfStuck()
      leaveRun()
    }
  }

  /** Resolves once all that the task has done so far is on record. */
  recorded(): Promise<void> {
    return this.#runtime.store.committed()
  }

  /** Sends a chunk of an artifact to the task's sender. */
  emit(artifact: Artifact, append: boolean, lastChunk: boolean): void {
    if (this.signal.aborted) return
    this.artifacts.add(artifact, append)
    this.#runtime.lifecycle.chunk(this.task, artifact, append, lastChunk)
  }

  /** Adds to the journal, unless the task has stopped. */
  record(fact: Fact): void {
    if (!this.signal.aborted) this.#runtime.journal.append(this.task, fact)
  }

  pauseIfStuck(): void {
    if (!this.#stuckOn()) return
    // Not at once: work that was just unblocked gets the rest of this turn to start its next step.
    setImmediate(() => {
      const status = this.#stuckOn()
      if (status) this.#runtime.stop(this, status)
    })
  }

  /** Returns the way to leave the run, to be called once the task's new state is written. */
  drop(): () => void {
    this.#abort.abort(DROPPED)
    this.children.admit()
    this.task.artifacts = this.artifacts.list()
    return this.#leaveRun
  }

  #stuckOn(): Status | undefined {
    if (this.signal.aborted || this.#busy > 0 || this.children.working > 0) return undefined
    const [own] = this.#parked
    if (!own) return this.children.pausedStatus()
    return { wait: own.wait, waitKey: own.waitKey, ...statusWhileWaiting(this.task, this.agent, own.wait) }
  }

  /** A task shows one wait at a time. It meets the next one when it wakes. */
  #park(wait: Wait, waitKey?: string): Promise<void> {
    const parked = new Promise<void>((wake) => this.#parked.push({ wait, waitKey, wake }))
    this.pauseIfStuck()
    return parked
  }

  #store(stepKey: string, fact: Fact, body: unknown): void {
    this.signal.throwIfAborted()
    this.#steps.set(stepKey, body)
    this.#runtime.journal.append(this.task, fact, { stepKey, body })
  }
}
