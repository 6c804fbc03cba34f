import { type Message, type Task, type TaskStatus, WIRE_STATES } from '../domain/a2a.ts'
import { filesOf } from '../domain/files.ts'
import { exactUsd } from '../domain/money.ts'
import { Refusal } from '../domain/refusal.ts'
import { COST_EXTENSION, type CostReport } from '../domain/serving.ts'
import type { Reports } from '../ledger/reports.ts'
import type { Files } from '../store/files.ts'
import type { Store } from '../store/store.ts'
import { protocolTask } from '../tasks/protocol-task.ts'
import type { TaskRecord, TaskTable } from '../tasks/task-table.ts'
import type { TaskLog } from './task-log.ts'

const DEFAULT_PAGE_SIZE = 50
/** A page of tasks that hold large files ends early. */
const FULL_PAGE_BYTES = 16_000_000
/** Unless it is asked for, a long history is left out: each poll would else send, and record, the caller's files again. */
const UNASKED_HISTORY_CHARACTERS = 256_000

/** All that one caller may see: the tasks that it sent to one agent itself, and none of those under them. */
export interface Reach {
  caller: string
  teamId: string
  agent: string
}

export interface ListParams {
  contextId?: string
  status?: TaskStatus['state']
  pageSize?: number
  pageToken?: string
  historyLength?: number
  statusTimestampAfter?: string
  includeArtifacts?: boolean
}

export interface TaskPage {
  tasks: Task[]
  nextPageToken: string
  pageSize: number
  totalSize: number
}

export interface Showing {
  historyLength?: number
  withArtifacts?: boolean
  withCost?: boolean
}

interface Parts {
  store: Store
  files: Files
  tasks: TaskTable
  reports: Reports
  log: TaskLog
}

const IN_REACH = 'caller = @caller and team_id = @teamId and agent = @agent and parent_id is null and outside'

/** Finds a caller's tasks, and shows them as A2A does. */
export class CallerTasks {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Another's task looks the same as none. */
  get(reach: Reach, id: string): TaskRecord {
    const [task] = this.#parts.tasks.where(`id = @id and ${IN_REACH}`, { ...reach, id })
    if (!task) throw new Refusal('not-found', `There is no task ${id}.`)
    return task
  }

  list(reach: Reach, params: ListParams, withCost: boolean): TaskPage {
    const { store, tasks } = this.#parts
    const { contextId, status, statusTimestampAfter, pageToken, historyLength, pageSize = DEFAULT_PAGE_SIZE } = params
    const state = Object.entries(WIRE_STATES).find(([, wire]) => wire === status)?.[0]
    const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : 0
    const filters = [
      IN_REACH,
      'changed_at >= @since',
      contextId && 'context_id = @contextId',
      state && 'state = @state',
    ]
    const filter = filters.filter(Boolean).join(' and ')
    const values = { ...reach, contextId, state, since, ...readToken(pageToken), limit: pageSize + 1 }
    const found = store
      .sql<{ id: string; sizeBytes: number }>(
        `select id, octet_length(message) + octet_length(artifacts) as sizeBytes from tasks
         where ${filter} and (changed_at, id) < (@at, @id) order by changed_at desc, id desc limit @limit`,
      )
      .all(values)
    const page: TaskRecord[] = []
    let pageBytes = 0
    for (const { id, sizeBytes } of found.slice(0, pageSize)) {
      if (pageBytes > FULL_PAGE_BYTES) break
      const task = tasks.get(id)
      page.push(task)
      pageBytes += sizeBytes + fileBytes([task.message, ...task.artifacts])
    }
    const last = found.length > page.length ? page.at(-1) : undefined
    const showing = { historyLength, withArtifacts: params.includeArtifacts ?? false, withCost }
    return {
      tasks: page.map((task) => this.show(task, showing)),
      nextPageToken: last ? Buffer.from(`${last.changedAt}/${last.taskId}`).toString('base64url') : '',
      pageSize,
      totalSize: store.sql<{ n: number }>(`select count(*) as n from tasks where ${filter}`).get(values)?.n ?? 0,
    }
  }

  /** `untilSeq` leaves out later chunks, for a reader that gets those as events. */
  show(
    task: TaskRecord,
    { historyLength, withArtifacts = true, withCost }: Showing,
    untilSeq = Number.MAX_SAFE_INTEGER,
  ): Task {
    const live = withArtifacts && (task.state === 'working' || task.state === 'submitted')
    const artifacts = live ? this.#parts.log.artifacts(task, untilSeq) : withArtifacts ? task.artifacts : []
    const { files } = this.#parts
    const shown = protocolTask({ ...task, artifacts: artifacts.map((artifact) => files.inflateIn(artifact)) })
    const history = historyLength === 0 ? [] : this.#history(task).slice(-(historyLength ?? 0))
    if (
      history.length > 0 &&
      (historyLength || JSON.stringify(history).length + fileBytes(history) <= UNASKED_HISTORY_CHARACTERS)
    ) {
      shown.history = history.map((message) => files.inflateIn(message))
    }
    if (withCost) shown.metadata = this.costOf(task)
    return shown
  }

  costOf({ runId }: TaskRecord) {
    const { costNano, ...spend } = this.#parts.reports.runSpend(runId)
    const report: CostReport = { ...spend, costUsd: spend.basis === 'unknown' ? null : exactUsd(costNano) }
    return { [COST_EXTENSION]: report }
  }

  /** Call in the write that takes the answer. */
  addToHistory(taskId: string, messages: Message[]): void {
    const insert = this.#parts.store.sql('insert into history values (?, ?)')
    for (const message of messages) insert.run(taskId, JSON.stringify(message))
  }

  #history({ taskId, contextId, message }: TaskRecord): Message[] {
    const later = this.#parts.store.sql<{ message: string }>(
      'select message from history where task_id = +? order by rowid',
    )
    const messages: Message[] = [message, ...later.all(taskId).map((row) => JSON.parse(row.message))]
    return messages.map((each) => ({ ...each, taskId, contextId }))
  }
}

/** As base64. */
function fileBytes(holders: Pick<Message, 'parts'>[]): number {
  return filesOf(holders.flatMap(({ parts }) => parts)).reduce((sum, file) => sum + ((file.sizeBytes ?? 0) * 4) / 3, 0)
}

function readToken(token: string | undefined): { at: number; id: string } {
  if (!token) return { at: Number.MAX_SAFE_INTEGER, id: '' }
  const [, at, id] = /^(\d{1,15})\/([\da-f-]{36})$/.exec(Buffer.from(token, 'base64url').toString()) ?? []
  if (!at || !id) throw new Refusal('bad-input', 'pageToken is not one that this server gave out.')
  return { at: Number(at), id }
}
