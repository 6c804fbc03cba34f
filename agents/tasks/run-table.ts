import { Refusal } from '../domain/refusal.ts'
import { IMPORTED_PREFIX } from '../domain/run-file.ts'
import { hasEnded, type RunState } from '../domain/task-state.ts'
import type { Store } from '../store/store.ts'

/** So much of a prompt is kept with its run. The first task has all of it. */
export const PROMPT_CHARS = 20_000

export interface RunRecord {
  runId: string
  teamId: string
  teamHash: string
  rootTaskId: string
  contextId: string
  agent: string
  caller: string
  prompt: string
  state: RunState
  capNano: number
  /** The process that works on it now, if any does. */
  owner: string | null
  workedMs: number
  startedAt: number
  endedAt: number | null
  forkedFrom: string | null
  importedAt: number | null
}

export interface RunQuery {
  teamId?: string
  contextId?: string
  /** Only those that wait for a person, or were interrupted. */
  waiting?: boolean
  /** Only those that came in a file. */
  imported?: boolean
  /** Otherwise only the start of each is given, but in a conversation. A prompt may be a whole document. */
  wholePrompts?: boolean
  before?: string
  limit: number
}

const SELECT = `select id as runId, team_id as teamId, team_hash as teamHash, root_task_id as rootTaskId,
  context_id as contextId, agent, caller, prompt, state, cap_nano as capNano, owner, worked_ms as workedMs,
  started_at as startedAt, ended_at as endedAt, forked_from as forkedFrom, imported_at as importedAt from runs`

const SELECT_BRIEFLY = SELECT.replace('prompt,', 'substr(prompt, 1, 1000) as prompt,')

const WAITING = `state in ('input-required', 'auth-required', 'interrupted')`

/** An imported run has no tasks here, and is a conversation of its own. */
const inContext = (contextId: string) =>
  contextId.startsWith(IMPORTED_PREFIX)
    ? 'context_id = @contextId'
    : 'id in (select run_id from tasks where context_id = @contextId)'

const INSERT = `insert into runs (id, team_id, team_hash, root_task_id, context_id, agent, caller, prompt, state, cap_nano,
  owner, started_at, ended_at, forked_from, imported_at) values (${'?, '.repeat(14)}?)`

export class RunTable {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  insert(run: RunRecord): void {
    this.#store
      .sql(INSERT)
      .run(
        [run.runId, run.teamId, run.teamHash, run.rootTaskId, run.contextId, run.agent, run.caller, run.prompt],
        [run.state, run.capNano, run.owner, run.startedAt, run.endedAt, run.forkedFrom, run.importedAt],
      )
  }

  get(runId: string): RunRecord {
    const run = this.#store.sql<RunRecord>(`${SELECT} where id = ?`).get(runId)
    if (!run) throw new Refusal('not-found', `There is no run ${runId}.`)
    return run
  }

  /** Newest first: ids are ordered by time. */
  list(query: RunQuery): RunRecord[] {
    const conditions = [
      query.teamId !== undefined && 'team_id = @teamId',
      query.contextId !== undefined && inContext(query.contextId),
      query.waiting && WAITING,
      query.imported && `team_id glob '${IMPORTED_PREFIX}*'`,
      query.before !== undefined && 'id < @before',
    ]
    const where = conditions.filter(Boolean).join(' and ') || 'true'
    const select = query.wholePrompts || query.contextId !== undefined ? SELECT : SELECT_BRIEFLY
    return this.#store.sql<RunRecord>(`${select} where ${where} order by id desc limit @limit`).all(query)
  }

  ownedByOthers(self: string): RunRecord[] {
    return this.#store.sql<RunRecord>(`${SELECT} where owner is not null and owner != ?`).all(self)
  }

  /** Returns the cap as it now stands. */
  setState(runId: string, state: RunState, owner: string | null, workedMs = 0): number {
    this.#store
      .sql('update runs set state = ?, owner = ?, worked_ms = worked_ms + ?, ended_at = ? where id = ?')
      .run(state, owner, workedMs, hasEnded(state) ? Date.now() : null, runId)
    // A `returning` clause would build a table for its one row.
    return this.#store.sql<{ nano: number }>('select cap_nano as nano from runs where id = ?').get(runId)?.nano ?? 0
  }

  setCap(runId: string, capNano: number): void {
    this.#store.sql('update runs set cap_nano = ? where id = ?').run(capNano, runId)
  }
}
