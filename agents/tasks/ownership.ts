import { isPaused, type RunState } from '../domain/task-state.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { Reports } from '../ledger/reports.ts'
import type { ProcessLock } from '../store/process-lock.ts'
import type { TeamVersions } from '../teams/team-versions.ts'
import { ActiveRun, type Used } from './active-run.ts'
import type { Driver, DriverParts } from './driver.ts'
import type { RunRecord, RunTable } from './run-table.ts'

export interface OwnershipParts extends DriverParts {
  runs: RunTable
  lock: ProcessLock
  reports: Reports
  versions: TeamVersions
}

/**
 * One process at a time owns a run, from when something in it starts to work until nothing does. Others reach it by
 * leaving a signal on a task. A run whose owner has died is tidied up and marked as interrupted.
 */
export class Ownership {
  readonly #parts: OwnershipParts
  readonly #driver: Driver
  readonly #owned = new Map<string, ActiveRun>()
  #drained: PromiseWithResolvers<void> | undefined
  #watching = false

  constructor(parts: OwnershipParts, driver: Driver) {
    this.#parts = parts
    this.#driver = driver
    parts.store.onFailure(() => {
      driver.abandon()
      // This process will never go on with its runs, so it must not keep another from doing so.
      parts.lock.release()
    })
  }

  get busy(): boolean {
    return this.#owned.size > 0
  }

  /** Call in the write that inserts the run. */
  adopt(record: RunRecord, loaded: LoadedTeam, used: Used): ActiveRun {
    this.#parts.lock.take()
    if (!this.#watching) this.#parts.journal.onForeignWrite(() => this.#obeyOthers())
    this.#watching = true
    const run: ActiveRun = new ActiveRun(record, loaded, used, {
      onIdle: () => this.#release(run),
      onLimit: ({ message }) => this.#driver.end(run, record.rootTaskId, { state: 'failed', text: message }),
    })
    this.#owned.set(record.runId, run)
    return run
  }

  /** Acts on the run's signals, unless another live process owns it: that one will. Call in the write that left them. */
  takeUp(runId: string): void {
    const run = this.#owned.get(runId) ?? this.#claim(runId)
    if (run) this.#obey(run)
  }

  /** Tidies up after dead processes, and touches no run of a live one. */
  recover(): void {
    const { runs, lock, store } = this.#parts
    store.unlessFailed(() => {
      const owned = Map.groupBy(runs.ownedByOthers(lock.id), (run) => run.owner ?? '')
      for (const [owner, orphans] of owned) {
        if (lock.isAlive(owner)) continue
        store.write(() => {
          for (const { runId } of orphans) if (runs.get(runId).owner === owner) this.#interrupt(runId)
        })
      }
    })
  }

  /** Stops all work, settles what was under way, and leaves each run ready to be resumed. */
  async close(): Promise<void> {
    if (!this.busy) return
    this.#drained = Promise.withResolvers()
    this.#driver.abandon()
    await this.#drained.promise
  }

  #claim(runId: string): ActiveRun | undefined {
    const { runs, lock, tasks, reports, versions } = this.#parts
    this.recover()
    const record = runs.get(runId)
    if (record.owner !== null) return undefined
    const loaded = versions.load(record.teamHash)
    this.#announce(record, 'working', lock.id)
    return this.adopt(record, loaded, { tasks: tasks.countInRun(runId), turns: reports.runSpend(runId).calls })
  }

  #obey(run: ActiveRun): void {
    const leave = run.enter()
    try {
      this.#parts.store.write(() => this.#actOnSignals(run))
    } finally {
      leave()
    }
  }

  #actOnSignals(run: ActiveRun): void {
    const { tasks } = this.#parts
    for (const { taskId, signal } of tasks.takeSignals(run.record.runId)) {
      const task = tasks.get(taskId)
      if (signal === 'wake') this.#driver.wake(run, task)
      else {
        // Its parent carries on without it.
        if (task.parentId) this.#driver.wake(run, tasks.get(task.parentId))
        this.#driver.end(run, taskId, { state: 'canceled' })
      }
    }
  }

  #obeyOthers(): void {
    for (const runId of this.#parts.tasks.signalledRuns()) {
      const run = this.#owned.get(runId)
      if (run && !this.#drained) this.#obey(run)
    }
  }

  #release(run: ActiveRun): void {
    const { store, tasks } = this.#parts
    const { record } = run
    if (!this.#owned.has(record.runId)) return
    try {
      store.write(() => {
        // A signal left just now would be seen by nobody once the run is given up.
        if (!this.#drained) this.#actOnSignals(run)
        if (!run.idle || !this.#owned.delete(record.runId)) return
        const workedMs = run.finish()
        if (this.#drained) this.#interrupt(record.runId, workedMs)
        else this.#announce(record, tasks.stateOf(record.rootTaskId), null, workedMs)
      })
    } catch (error) {
      if (!store.failure.aborted) throw error
      this.#owned.delete(record.runId)
      run.finish()
    }
    if (!this.busy) this.#drained?.resolve()
  }

  #interrupt(runId: string, workedMs = 0): void {
    const { runs, tasks, ledger, lifecycle } = this.#parts
    const record = runs.get(runId)
    ledger.settleAbandoned(runId)
    const aboveWaiting = new Set<string | null>()
    for (const task of tasks.openInRun(runId).reverse()) {
      // An answer wakes all above its task at once, so their fees stay held, as those of any waiting task do.
      if (isPaused(task.state) || aboveWaiting.has(task.taskId)) aboveWaiting.add(task.parentId)
      else ledger.closeFee(task.taskId, false)
      if (task.state !== 'working') continue
      lifecycle.change(task, { state: 'submitted', text: 'Interrupted. Resume the run to carry on.' })
    }
    // A paused run whose answer its owner never acted on needs resuming too.
    const atRest = tasks.isAtRest({ runId, taskId: record.rootTaskId })
    this.#announce(record, atRest ? tasks.stateOf(record.rootTaskId) : 'interrupted', null, workedMs)
  }

  #announce({ runId, rootTaskId }: RunRecord, state: RunState, owner: string | null, workedMs = 0): void {
    const capNano = this.#parts.runs.setState(runId, state, owner, workedMs)
    this.#parts.journal.append({ runId, taskId: rootTaskId }, { type: 'run-state', state, capNano })
  }
}
