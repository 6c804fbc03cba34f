import * as z from 'zod'
import type { Json } from '../domain/a2a.ts'
import { BASES, type Spend } from '../domain/cost.ts'
import { parseUsd } from '../domain/money.ts'
import type { Payer } from '../ledger/accounts.ts'
import type { Ledger } from '../ledger/ledger.ts'
import type { Journal } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import type { TaskRecord } from '../tasks/task-table.ts'

const IDS = 'remote/ids'
const PROPOSED = 'remote/proposed'
const ENDED = 'remote/ended'

/** How the other side knows our task. `route` is the place, among the agent's routes, of the one that worked. */
interface RemoteIds {
  taskId?: string
  contextId?: string
  origin: string
  route: number
}

export interface LogbookParts {
  store: Store
  journal: Journal
  ledger: Ledger
}

/**
 * What is known of a task's counterpart on the other side, kept as steps of the task. Unlike other steps, these are also
 * written after the task has stopped: an id that arrives late is needed to cancel.
 */
export class Logbook {
  readonly #parts: LogbookParts
  readonly #task: TaskRecord
  readonly #steps: Map<string, unknown>

  constructor(parts: LogbookParts, task: TaskRecord) {
    this.#parts = parts
    this.#task = task
    this.#steps = parts.journal.steps(task.taskId)
  }

  get ids(): RemoteIds | undefined {
    return this.get<RemoteIds>(IDS)
  }

  /** Whether something may be going on, or have gone on, over there that is not yet accounted for. */
  get open(): boolean {
    if (this.#steps.has(ENDED)) return false
    return [...this.#steps.keys()].some((key) => key.endsWith('/sent') && !this.#steps.has(`${key}/void`))
  }

  get<Value>(key: string): Value | undefined {
    return this.#steps.get(key) as Value | undefined
  }

  /** The first value stands. */
  set(stepKey: string, body: unknown): void {
    if (this.#steps.has(stepKey)) return
    this.#parts.journal.append(this.#task, { type: 'wire' }, { stepKey, body })
    this.#steps.set(stepKey, body)
  }

  learn(ids: RemoteIds): void {
    this.set(IDS, ids)
  }

  /** In the early dialect the client names the task, so it can be canceled before any reply. */
  propose(ids: RemoteIds): void {
    this.set(`${PROPOSED}/${ids.taskId}`, ids)
  }

  get idsToCancel(): RemoteIds | undefined {
    return this.ids ?? this.get<RemoteIds>([...this.#steps.keys()].findLast((key) => key.startsWith(PROPOSED)) ?? '')
  }

  /** The context that this origin gave the last job of the same conversation. */
  earlierContext(origin: string): string | undefined {
    const { contextId, teamId, caller, agent } = this.#task
    return this.#parts.store
      .sql<{ id: string }>(
        `select body ->> 'contextId' as id from tasks cross join journal on task_id = tasks.id and journal.step_key = '${IDS}'
         where context_id = ? and team_id = ? and caller = ? and agent = ? and body ->> 'origin' = ?
           and body ->> 'contextId' is not null order by opened_seq desc limit 1`,
      )
      .get(contextId, teamId, caller, agent, origin)?.id
  }

  /** Enters what the other side says that the task cost, once. */
  close(payer: Payer, report: Json | undefined): void {
    if (this.#steps.has(ENDED)) return
    this.#parts.store.write(() => {
      this.#parts.ledger.recordClaim(payer, spendIn(report))
      this.set(ENDED, true)
    })
  }
}

const count = z.int().min(0).max(1e12)
const reportSchema = z.object({
  calls: count,
  inputTokens: count,
  cachedInputTokens: count,
  outputTokens: count,
  costUsd: z.string().max(30).nullable(),
  basis: z.enum(BASES),
})

/** A report that is malformed counts as none. */
function spendIn(report: Json | undefined): Spend | null {
  const { data } = reportSchema.safeParse(report)
  if (!data) return null
  const { costUsd, ...usage } = data
  if (costUsd === null) return { ...usage, costNano: 0, basis: 'unknown' }
  const costNano = parseUsd(costUsd)
  return costNano === undefined ? null : { ...usage, costNano }
}
