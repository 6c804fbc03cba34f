import type { Artifact, Message } from '../domain/a2a.ts'
import type { Via } from '../domain/events.ts'
import { Refusal } from '../domain/refusal.ts'
import { type Answer, hasEnded, isPaused, type TaskState, type Wait } from '../domain/task-state.ts'
import type { Store } from '../store/store.ts'
import type { Inherited } from './contexts.ts'

export interface TaskRecord {
  taskId: string
  runId: string
  parentId: string | null
  /** The step of its parent that it is. */
  stepKey: string | null
  teamId: string
  /** Who started its run. */
  caller: string
  agent: string
  contextId: string
  inherits: Inherited[]
  via: Via
  senders: [string, ...string[]]
  /** The agents that the work passed through on its way here. It may not go back to them. */
  above: string[]
  /** The agents of the tasks above it. Its cost counts toward their totals. */
  lineage: string[]
  /** The number of delegations between the run's first agent and this one. Pipeline stages add none. */
  depth: number
  message: Message
  state: TaskState
  statusText: string | null
  wait: Wait | null
  /** The step under which the answer to `wait` is stored. */
  waitKey: string | null
  /** While it is paused: the task, itself or one under it, that its status tells of, if the run's caller may answer it. */
  answerable: string | null
  /** Its sender or its agent is in another program. Its envelopes are then recorded where they cross the wire. */
  outside: boolean
  /** The request whose stream carries its events. */
  rpcId: string
  rpcSeq: number
  artifacts: Artifact[]
  openedSeq: number
  changedSeq: number
  changedAt: number
}

/** A request to the run's owner, which may be another process. */
type Signal = 'wake' | 'cancel'

type JsonField = 'inherits' | 'senders' | 'above' | 'lineage' | 'message' | 'wait' | 'artifacts'
type Row = Omit<TaskRecord, JsonField> & Record<JsonField, string>

const SELECT = `select id as taskId, run_id as runId, parent_id as parentId, step_key as stepKey, agent,
  context_id as contextId, inherits, via, senders, above, lineage, depth, message, state, status_text as statusText, wait, wait_key as waitKey,
  team_id as teamId, caller, answerable, outside, rpc_seq as rpcSeq,
  rpc_id as rpcId, artifacts, opened_seq as openedSeq, changed_seq as changedSeq, changed_at as changedAt from tasks`
const OPEN = `state not in ('completed', 'failed', 'rejected', 'canceled')`

const INSERT = `insert into tasks (id, run_id, parent_id, step_key, agent, context_id, via, senders, above, lineage, message, state,
  team_id, caller, outside, rpc_seq, depth, rpc_id, opened_seq, changed_seq, changed_at, inherits, wait, artifacts)
  values (${'?, '.repeat(22)}'null', '[]')`

export class TaskTable {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  insert(task: TaskRecord): void {
    this.#store
      .sql(INSERT)
      .run(
        [task.taskId, task.runId, task.parentId, task.stepKey, task.agent, task.contextId, task.via],
        [
          JSON.stringify(task.senders),
          JSON.stringify(task.above),
          JSON.stringify(task.lineage),
          JSON.stringify(task.message),
        ],
        [task.state, task.teamId, task.caller, Number(task.outside), task.rpcSeq],
        [task.depth, task.rpcId, task.openedSeq, task.changedSeq, task.changedAt, JSON.stringify(task.inherits)],
      )
  }

  setMessage({ taskId, message }: TaskRecord): void {
    this.#store.sql('update tasks set message = ? where id = ?').run(JSON.stringify(message), taskId)
  }

  update(task: TaskRecord): void {
    this.#store
      .sql(
        `update tasks set state = ?, status_text = ?, wait = ?, wait_key = ?, rpc_id = ?, artifacts = ?,
           answerable = ?, rpc_seq = ?, changed_seq = ?, changed_at = ? where id = ?`,
      )
      .run(
        [task.state, task.statusText, JSON.stringify(task.wait), task.waitKey, task.rpcId],
        [JSON.stringify(task.artifacts), task.answerable, task.rpcSeq, task.changedSeq, task.changedAt, task.taskId],
      )
  }

  get(taskId: string): TaskRecord {
    const [task] = this.where('id = ?', taskId)
    if (!task) throw new Refusal('not-found', `There is no task ${taskId}.`)
    return task
  }

  stateOf(taskId: string): TaskState {
    return this.#store.sql<{ state: TaskState }>('select state from tasks where id = ?').get(taskId)?.state ?? 'failed'
  }

  /** It has ended or is paused, and no answer or cancel is on its way to the run's owner. */
  isAtRest({ runId, taskId }: { runId: string; taskId: string }): boolean {
    const state = this.stateOf(taskId)
    if (!isPaused(state)) return hasEnded(state)
    const signalled = this.#store.sql(
      'select 1 from tasks indexed by tasks_signalled where run_id = ? and signal is not null',
    )
    return !signalled.get(runId)
  }

  child(parent: TaskRecord, stepKey: string): TaskRecord | undefined {
    return this.where('run_id = ? and parent_id = ? and step_key = ?', parent.runId, parent.taskId, stepKey)[0]
  }

  openChildren(parent: TaskRecord): TaskRecord[] {
    return this.where(`run_id = ? and parent_id = ? and ${OPEN}`, parent.runId, parent.taskId)
  }

  openInRun(runId: string): TaskRecord[] {
    return this.where(`run_id = ? and ${OPEN} order by opened_seq`, runId)
  }

  /**
   * What the agent had finished in this context when the task began, oldest first. It is the same on every replay.
   * A context belongs to its caller: another who names the same id starts afresh.
   */
  earlierInContext({ contextId, inherits, openedSeq, teamId, caller, agent, via }: TaskRecord): TaskRecord[] {
    // A person may say "try again" of a prompt that came to nothing. A model that does sends the whole job again.
    const states = via === 'prompt' ? `not (${OPEN})` : `state = 'completed'`
    const finished = `context_id = +? and changed_seq < ? and ${states}`
    const same = 'team_id = +? and caller = +? and agent = +? and via = +?'
    return [...inherits, { contextId, caller, beforeSeq: openedSeq }].flatMap((context) =>
      this.where(
        `${finished} and ${same} order by opened_seq`,
        [context.contextId, context.beforeSeq],
        [teamId, context.caller, agent, via],
      ),
    )
  }

  /** What a follow-up inherits: the same as the prompt that began its context. */
  inheritedIn(contextId: string, caller: string): Inherited[] {
    const first = this.#store.sql<{ inherits: string }>(
      'select inherits from tasks where context_id = +? and caller = +? order by opened_seq limit 1',
    )
    return JSON.parse(first.get(contextId, caller)?.inherits ?? '[]')
  }

  /** The questions that a task asked and the drafts that it had refused, each with what the person said. */
  exchangesOf({ taskId }: TaskRecord): { said: string; answer: Answer }[] {
    return this.#store
      .sql<{ said: string; body: string }>(
        `select fact ->> 'detail' as said, body from journal where task_id = +? and step_key is not null
           and fact ->> 'kind' = 'answer' and said is not null and body ->> 'kind' != 'approve' order by seq`,
      )
      .all(taskId)
      .map(({ said, body }) => ({ said, answer: JSON.parse(body) }))
  }

  countInRun(runId: string): number {
    return this.#store.sql<{ n: number }>('select count(*) as n from tasks where run_id = ?').get(runId)?.n ?? 0
  }

  /** A cancel outranks a wake. */
  signal(taskId: string, signal: Signal): void {
    this.#store.sql(`update tasks set signal = ? where id = ? and signal is not 'cancel'`).run(signal, taskId)
  }

  signalledRuns(): string[] {
    const rows = this.#store
      .sql<{ id: string }>('select distinct run_id as id from tasks where signal is not null')
      .all()
    return rows.map(({ id }) => id)
  }

  takeSignals(runId: string): { taskId: string; signal: Signal }[] {
    const signalled = 'indexed by tasks_signalled'
    const filter = 'where run_id = +? and signal is not null'
    const signals = this.#store
      .sql<{ taskId: string; signal: Signal }>(`select id as taskId, signal from tasks ${signalled} ${filter}`)
      .all(runId)
      .sort((a, b) => a.signal.localeCompare(b.signal))
    if (signals.length > 0) this.#store.sql(`update tasks ${signalled} set signal = null ${filter}`).run(runId)
    return signals
  }

  where(condition: string, ...values: unknown[]): TaskRecord[] {
    return this.#store
      .sql<Row>(`${SELECT} where ${condition}`)
      .all(...values)
      .map((row) => ({
        ...row,
        outside: Boolean(row.outside),
        inherits: JSON.parse(row.inherits),
        senders: JSON.parse(row.senders),
        above: JSON.parse(row.above),
        lineage: JSON.parse(row.lineage),
        message: JSON.parse(row.message),
        wait: JSON.parse(row.wait),
        artifacts: JSON.parse(row.artifacts),
      }))
  }
}
