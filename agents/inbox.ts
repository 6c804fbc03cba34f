import { type Audience, type Call, editProblem, INTERRUPTED, type InboxCounts, type InboxItem } from './domain/inbox.ts'
import { Refusal } from './domain/refusal.ts'
import type { Answer } from './domain/task-state.ts'
import { agentName } from './domain/team.ts'
import type { Journal } from './store/journal.ts'
import type { Store } from './store/store.ts'
import type { RunTable } from './tasks/run-table.ts'
import type { TaskTable } from './tasks/task-table.ts'

const MOST_OPEN_CALLS = 2000
const RECENT_RUNS = 500

// These two are spelt as in the index `tasks_waiting`, or SQLite would not use it.
const WAITS = `wait != 'null'`
const FOR_CALLERS = `(caller glob 'caller:*' and wait ->> 'kind' = 'question')`

const answersOf = (taskId: string) =>
  `(select count(*) from journal where task_id = ${taskId} and step_key is not null and fact ->> 'kind' = 'answer')`

const ofAgent = (field: string) => `v.team ->> ('$.agents.' || json_quote(t.agent) || '.${field}')`

const itemsOf = (waiting: string) => `with waiting (id, since, interrupted) as (${waiting})
  select t.id as taskId, ${answersOf('t.id')} as turn, r.id as runId, r.team_id as teamId, v.team ->> 'name' as teamName,
    v.path as teamPath, t.agent, ${ofAgent('name')} as agentName,
    ${ofAgent('url')} is not null as remote, r.caller,
    substr(r.prompt, 1, 300) as prompt, r.cap_nano as capNano, w.since, iif(w.interrupted, null, t.wait) as wait
  from waiting w cross join tasks t on t.id = w.id cross join runs r on r.id = t.run_id
    cross join team_versions v on v.hash = r.team_hash
  order by w.since, t.opened_seq`

const OLDEST = itemsOf(`select id, changed_at, 0 from tasks where ${WAITS} and ${FOR_CALLERS} = @callers
  union all select root_task_id, started_at, 1 from runs where state = 'interrupted' and not @callers
  order by 2 limit @limit`)
const IN_RUN = itemsOf(`select id, changed_at, 0 from tasks indexed by tasks_by_run
    where run_id = @runId and ${WAITS} and not ${FOR_CALLERS}
  union all select root_task_id, started_at, 1 from runs where id = @runId and state = 'interrupted'`)

const CALLS = `select id as runId, caller, agent, substr(prompt, 1, 80) as prompt, started_at as startedAt, state,
  (select wait ->> 'kind' from tasks indexed by tasks_by_run where run_id = runs.id and ${WAITS} and not ${FOR_CALLERS}) as needs
  from runs`

type Row = Omit<InboxItem, 'wait' | 'remote'> & { wait: string | null; remote: number }

interface Parts {
  store: Store
  journal: Journal
  tasks: TaskTable
  runs: RunTable
}

/** All that waits for a person, in every run of every team. It is a view of the tasks, and keeps nothing of its own. */
export class Inbox {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  counts(): InboxCounts {
    const waiting = (callers: number) => `(select count(*) from tasks where ${WAITS} and ${FOR_CALLERS} = ${callers})`
    const interrupted = `(select count(*) from runs where state = 'interrupted')`
    const counts = this.#parts.store.sql<InboxCounts>(
      `select ${waiting(0)} + ${interrupted} as owner, ${waiting(1)} as callers`,
    )
    return counts.get() ?? { owner: 0, callers: 0 }
  }

  /** Oldest first, so that what arrives never moves what is being read. Without a limit, all of them. */
  list(audience: Audience, limit = -1): InboxItem[] {
    return this.#items(OLDEST, { callers: Number(audience === 'callers'), limit })
  }

  /** What one run wants of the owner. */
  inRun(runId: string): InboxItem[] {
    return this.#items(IN_RUN, { runId })
  }

  /** A team's outside calls that have not ended, and the latest call of each recent caller. */
  calls(teamId: string): { open: Call[]; latest: Call[] } {
    const { store } = this.#parts
    const open = `${CALLS} where team_id = ? and caller glob 'caller:*' and ended_at is null
      order by needs is null, id limit ${MOST_OPEN_CALLS}`
    const recent = `select id, caller from runs where team_id = @teamId order by id desc limit ${RECENT_RUNS}`
    const unended = `select id, caller from runs where team_id = @teamId and caller glob 'caller:*' and ended_at is null`
    const latest = `${CALLS} where id in (select max(id) from (select * from (${recent}) union all ${unended})
      where caller glob 'caller:*' group by caller) order by id desc`
    return { open: store.sql<Call>(open).all(teamId), latest: store.sql<Call>(latest).all({ teamId }) }
  }

  /**
   * Refuses an answer that was given to an earlier wait of the task, since it would approve what nobody has read, and
   * an edit that is not the JSON that it has to be. Call it just before answering.
   */
  check({ taskId, turn }: { taskId: string; turn?: number }, answer: Answer): void {
    const { store, tasks } = this.#parts
    const { wait } = tasks.get(taskId)
    const now = store.sql<{ turn: number }>(`select ${answersOf('?')} as turn`).get(taskId)
    if (turn !== undefined && turn !== now?.turn) throw new Refusal('not-waiting', 'This has been answered elsewhere.')
    if (wait?.kind !== 'approval' || answer.kind !== 'approve' || answer.edit === undefined) return
    const problem = editProblem(wait, answer.edit)
    if (problem) throw new Refusal('bad-input', problem)
  }

  /**
   * Tells of changes in any process, gathered for `gatherMs`, with what has newly come for the owner and still waits.
   * Returns the way to stop.
   */
  watch(gatherMs: number, listener: (arrived: InboxItem[]) => void): () => void {
    const runIds = new Set<string>()
    const taskIds = new Set<string>()
    let timer: NodeJS.Timeout | undefined
    const tell = () => {
      const arrived = [...runIds].flatMap((runId) => this.inRun(runId)).filter(({ taskId }) => taskIds.has(taskId))
      runIds.clear()
      taskIds.clear()
      timer = undefined
      listener(arrived)
    }
    const unsubscribe = this.#parts.journal.subscribe('', ({ fact, runId, taskId }) => {
      if (fact.type !== 'task-state' && fact.type !== 'run-state' && fact.type !== 'answered') return
      if (fact.type === 'task-state' ? fact.wait : fact.type === 'run-state' && fact.state === 'interrupted') {
        runIds.add(runId)
        taskIds.add(taskId)
      }
      timer ??= setTimeout(() => this.#parts.store.unlessFailed(tell), gatherMs).unref()
    })
    return () => {
      unsubscribe()
      clearTimeout(timer)
    }
  }

  #items(query: string, values: object): InboxItem[] {
    return this.#parts.store
      .sql<Row>(query)
      .all(values)
      .map((row) => ({
        ...row,
        agentName: agentName(row.agent, { name: row.agentName }),
        remote: Boolean(row.remote),
        wait: row.wait === null ? INTERRUPTED : JSON.parse(row.wait),
      }))
  }
}
