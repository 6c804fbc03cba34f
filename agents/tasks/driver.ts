import { messageOf, Refusal } from '../domain/refusal.ts'
import { hasEnded } from '../domain/task-state.ts'
import { agentIn } from '../domain/team.ts'
import type { Ledger } from '../ledger/ledger.ts'
import type { Remotes } from '../remote/remotes.ts'
import type { Journal } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import { Activation, Ending, type Runtime } from './activation.ts'
import type { ActiveRun } from './active-run.ts'
import { type Lifecycle, type NewTask, placed, type Status } from './lifecycle.ts'
import type { TaskRecord, TaskTable } from './task-table.ts'

/** What an agent does with a task. It completes when this resolves, and fails or is rejected when this throws. */
export type Work = (activation: Activation) => Promise<void>

export interface DriverParts {
  store: Store
  journal: Journal
  lifecycle: Lifecycle
  tasks: TaskTable
  ledger: Ledger
  remotes: Remotes
}

/** Sets tasks working and stops them. In a run that this process owns, a task is `working` exactly while it is here. */
export class Driver implements Runtime {
  readonly journal: Journal
  readonly lifecycle: Lifecycle
  readonly tasks: TaskTable
  readonly ledger: Ledger
  readonly store: Store
  readonly #remotes: Remotes
  readonly #work: Work
  readonly #active = new Map<string, Activation>()

  constructor(parts: DriverParts, work: Work) {
    this.journal = parts.journal
    this.lifecycle = parts.lifecycle
    this.tasks = parts.tasks
    this.ledger = parts.ledger
    this.store = parts.store
    this.#remotes = parts.remotes
    this.#work = work
  }

  /** The one door into an agent, for a person's prompt and an agent's delegation alike. */
  open(run: ActiveRun, task: NewTask): void {
    this.store.write(() => this.#activate(run, this.lifecycle.open(placed(task, run.record, run.loaded.team)), true))
  }

  /** Sets a task working again, and first those above it, so that they are there to hear how it ends. */
  wake(run: ActiveRun, task: TaskRecord): void {
    const working = this.#active.get(task.taskId)
    working?.retry()
    if (working || hasEnded(task.state)) return
    if (task.parentId && !this.#active.has(task.parentId)) this.wake(run, this.tasks.get(task.parentId))
    this.#activate(run, task, false)
  }

  stop(activation: Activation, status: Status): void {
    if (!activation.signal.aborted) this.#settle(activation.run, activation.task, status)
  }

  /** Ends a task from outside, and all that is open under it. */
  end(run: ActiveRun, taskId: string, status: Status): void {
    const task = this.#active.get(taskId)?.task ?? this.tasks.get(taskId)
    if (!hasEnded(task.state)) this.#settle(run, task, status)
  }

  /** Drops all work without writing, as a crash would. */
  abandon(): void {
    const activations = [...this.#active.values()]
    this.#active.clear()
    for (const leaveRun of activations.map((activation) => activation.drop())) leaveRun()
  }

  #activate(run: ActiveRun, task: TaskRecord, fresh: boolean): void {
    // One that wakes only for the sake of a task under it can still be answered.
    const open = task.wait && task.waitKey ? { wait: task.wait, waitKey: task.waitKey } : {}
    this.lifecycle.change(task, { state: 'working', ...open })
    const activation = new Activation(this, run, task, fresh)
    this.#active.set(task.taskId, activation)
    this.#tellParent(task)
    Promise.resolve(activation)
      .then(this.#work)
      .then(
        () => this.stop(activation, { state: 'completed' }),
        (error) => activation.signal.aborted || this.stop(activation, statusFor(error)),
      )
  }

  #settle(run: ActiveRun, task: TaskRecord, status: Status, isLastResort = false): void {
    const activation = this.#active.get(task.taskId)
    this.#active.delete(task.taskId)
    const leaveRun = activation?.drop()
    try {
      this.store.write(() => {
        if (hasEnded(status.state) && (activation?.children.mayBeOpen ?? true)) {
          const text = status.state === 'canceled' ? status.text : 'The task that asked for this has ended.'
          for (const child of this.tasks.openChildren(task)) this.end(run, child.taskId, { state: 'canceled', text })
        }
        if (status.state === 'canceled') this.lifecycle.cancel(task, status.text ?? 'Stopped.')
        else this.lifecycle.change(task, status)
        if (task.outside && hasEnded(status.state)) this.#recall(task, run)
      })
      this.#tellParent(task)
    } catch (error) {
      // The store has told everyone; the run is recovered at the next start.
      if (this.store.failure.aborted) return
      if (isLastResort) throw error
      // An ending that cannot be written costs its own task, not the process with all other runs.
      this.#settle(run, this.tasks.get(task.taskId), statusFor(error), true)
    } finally {
      leaveRun?.()
    }
  }

  /** However a remote agent's task ends here, it must not go on over there. */
  #recall(task: TaskRecord, run: ActiveRun): void {
    if (agentIn(run.loaded.team, task.agent).url) this.#remotes.cancel(run, task)
  }

  #tellParent(task: TaskRecord): void {
    const parent = task.parentId ? this.#active.get(task.parentId) : undefined
    parent?.children.changed(task)
    if (hasEnded(task.state) && task.state !== 'completed') parent?.feeReturned()
  }
}

function statusFor(error: unknown): Status {
  if (error instanceof Ending) return { state: error.state, text: error.message }
  if (error instanceof Refusal) return { state: error.code === 'rejected' ? 'rejected' : 'failed', text: error.message }
  console.error(error)
  return { state: 'failed', text: `Switchboard has a bug: ${messageOf(error)}` }
}
