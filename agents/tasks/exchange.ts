import { type Message, readableText } from '../domain/a2a.ts'
import type { ForkOrigin } from '../domain/fork.ts'
import { editProblem } from '../domain/inbox.ts'
import { usdToNano } from '../domain/money.ts'
import { Refusal } from '../domain/refusal.ts'
import { type Answer, hasEnded, isPaused } from '../domain/task-state.ts'
import { USER } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import { timeOrderedId } from '../store/ids.ts'
import type { Inherited } from './contexts.ts'
import { Driver, type Work } from './driver.ts'
import type { NewTask } from './lifecycle.ts'
import { Ownership, type OwnershipParts } from './ownership.ts'
import { PROMPT_CHARS, type RunRecord } from './run-table.ts'
import type { TaskRecord } from './task-table.ts'

const RECOVERY_POLL_MS = 500

export interface Prompt {
  loaded: LoadedTeam
  agent: string
  message: Message
  caller: string
  capNano?: number
  forkOf?: ForkOrigin
  inherits?: Inherited[]
}

/** All that can be asked of runs from outside. Each call is one write; await `store.committed()` before telling anyone. */
export class Exchange {
  readonly #parts: OwnershipParts
  readonly #driver: Driver
  readonly #ownership: Ownership
  readonly #recovery: NodeJS.Timeout

  constructor(parts: OwnershipParts, work: Work) {
    this.#parts = parts
    this.#driver = new Driver(parts, work)
    this.#ownership = new Ownership(parts, this.#driver)
    this.#ownership.recover()
    this.#recovery = setInterval(() => this.#ownership.recover(), RECOVERY_POLL_MS).unref()
  }

  get busy(): boolean {
    return this.#ownership.busy
  }

  start(prompt: Prompt): RunRecord {
    return this.#parts.store.write(() => {
      const { record, root } = this.#openRun(prompt, this.#parts.lock.id)
      this.#driver.open(this.#ownership.adopt(record, prompt.loaded, { tasks: 1, turns: 0 }), root)
      return record
    })
  }

  /** Starts a run in the middle. `fill` opens its first task and all that is taken as done; it is then resumed. */
  startFrom(prompt: Prompt, fill: (record: RunRecord, root: NewTask) => void): RunRecord {
    return this.#parts.store.write(() => {
      const { record, root } = this.#openRun(prompt, null)
      fill(record, root)
      this.resume(record.runId)
      return record
    })
  }

  /** Returns the task's run. Of two answers to one wait, from any two processes, the second is refused. */
  answer(taskId: string, answer: Answer, from = USER): string {
    const { store, tasks, lifecycle } = this.#parts
    return store.write(() => {
      const task = tasks.get(taskId)
      lifecycle.answer(task, stepFor(task, answer), answer, from)
      this.#ownership.takeUp(task.runId)
      return task.runId
    })
  }

  cancel(taskId: string): void {
    const { store, tasks } = this.#parts
    store.write(() => {
      const task = tasks.get(taskId)
      if (hasEnded(task.state)) throw new Refusal('already-ended', `There is nothing to stop: it has ${task.state}.`)
      tasks.signal(taskId, 'cancel')
      this.#ownership.takeUp(task.runId)
    })
  }

  /** Has a paused task look again at what it waits for. */
  wake({ taskId, runId }: TaskRecord): void {
    const { store, tasks } = this.#parts
    store.write(() => {
      if (!isPaused(tasks.stateOf(taskId))) return
      tasks.signal(taskId, 'wake')
      this.#ownership.takeUp(runId)
    })
  }

  /** Tries again whatever was cut off, or lacked funds or a key. Questions and approvals go on waiting. */
  resume(runId: string, capNano?: number): void {
    const { store, runs, tasks } = this.#parts
    store.write(() => {
      this.#ownership.recover()
      if (hasEnded(runs.get(runId).state)) return
      if (capNano !== undefined) runs.setCap(runId, capNano)
      for (const task of tasks.openInRun(runId)) {
        // Cut-off tasks below the root are started by their parents, which hold their fees again.
        const cutOff = task.state === 'submitted' && task.parentId === null
        if (cutOff || (task.wait && !task.waitKey)) tasks.signal(task.taskId, 'wake')
      }
      this.#ownership.takeUp(runId)
    })
  }

  /** Resolves when nothing in the run is working, whichever process owns it, and that is on record. */
  async settled(runId: string): Promise<void> {
    const { store, runs, journal } = this.#parts
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    const check = () => runs.get(runId).owner === null && resolve()
    const unsubscribe = journal.subscribe(runId, ({ fact }) => fact.type === 'run-state' && check())
    // While another process does the work, nothing else keeps this one alive.
    const keepAlive = setInterval(() => store.unlessFailed(check), 60_000)
    const stopWatching = store.onFailure(() => reject(store.failure.reason))
    try {
      store.failure.throwIfAborted()
      check()
      await promise
      await store.committed()
    } finally {
      unsubscribe()
      clearInterval(keepAlive)
      stopWatching()
    }
  }

  close(): Promise<void> {
    clearInterval(this.#recovery)
    return this.#ownership.close()
  }

  #openRun(given: Prompt, owner: string | null): { record: RunRecord; root: NewTask } {
    const { runs, tasks, journal, versions } = this.#parts
    const { loaded, agent, message, caller, forkOf, capNano = usdToNano(loaded.team.limits.runCost) } = given
    const place = { runId: timeOrderedId(), taskId: timeOrderedId() }
    const contextId = message.contextId || timeOrderedId()
    const inherits = given.inherits ?? (message.contextId ? tasks.inheritedIn(contextId, caller) : [])
    const prompt = readableText(message.parts).slice(0, PROMPT_CHARS)
    const started = { teamId: loaded.id, contextId, caller, prompt, capNano }
    const ids = { runId: place.runId, rootTaskId: place.taskId, teamHash: versions.keep(loaded), owner }
    const past = {
      workedMs: 0,
      startedAt: Date.now(),
      endedAt: null,
      forkedFrom: forkOf?.runId ?? null,
      importedAt: null,
    }
    const record: RunRecord = { ...ids, ...started, ...past, agent, state: 'working' }
    runs.insert(record)
    journal.append(place, { type: 'run-started', ...started, forkOf })
    const top = { parentId: null, stepKey: null, above: [], lineage: [], depth: 0, via: 'prompt' as const }
    return { record, root: { ...place, ...top, agent, contextId, inherits, senders: [caller], message } }
  }
}

/** The step that this answer completes. Refuses an answer that the task has no use for. */
function stepFor({ taskId, agent, state, wait, waitKey }: TaskRecord, answer: Answer): string {
  if (!wait) {
    const now = isPaused(state) ? 'has its answer, or waits only for tasks under it' : `is ${state}`
    throw new Refusal('not-waiting', `Task ${taskId} is not waiting for an answer: it ${now}.`)
  }
  if (!waitKey) throw new Refusal('not-waiting', `${agent} needs no answer. ${wait.question}`)
  if ((wait.kind === 'approval') === (answer.kind === 'text')) {
    const wanted = wait.kind === 'approval' ? 'an approval: approve or refuse it' : 'an answer in words'
    throw new Refusal('bad-input', `${agent} is waiting for ${wanted}.`)
  }
  const text = answer.kind === 'text' ? answer.text : answer.kind === 'approve' ? answer.edit : undefined
  if (text?.trim() === '') throw new Refusal('bad-input', 'The text is empty. Write something.')
  // A tool's call checks its edited arguments itself, and asks again if they do not fit.
  const problem = text !== undefined && wait.kind === 'approval' && !wait.tool && editProblem(wait, text)
  if (problem) throw new Refusal('bad-input', problem)
  return waitKey
}
