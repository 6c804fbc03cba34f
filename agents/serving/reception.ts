import { Refusal } from '../domain/refusal.ts'
import { type Caller, principalOf } from '../domain/serving.ts'
import type { Team } from '../domain/team.ts'
import type { Reports } from '../ledger/reports.ts'
import { CallerTasks } from './caller-tasks.ts'
import type { Callers } from './callers.ts'
import { Courier, type CourierOptions } from './courier.ts'
import { TaskLog } from './task-log.ts'
import { type Arrival, Visit, type VisitParts } from './visit.ts'
import { Webhooks } from './webhooks.ts'

type Parts = Pick<VisitParts, 'store' | 'files' | 'journal' | 'tasks' | 'exchange'> & {
  reports: Reports
  callers: Callers
}

export function isExposed({ agents }: Team, agent: string): boolean {
  return Object.hasOwn(agents, agent) && agents[agent]?.expose === true
}

export function mayCall({ agents }: Caller, agent: string): boolean {
  return !agents || agents.includes(agent)
}

/** No agent can have this id. */
const WHOLE_TEAM = '(team)'

/** Where outside callers come in, whatever protocol they speak. */
export class Reception {
  readonly options: CourierOptions & { deduplicate: boolean } = { deduplicate: true, privateWebhooks: false }
  /** Delivers webhooks from `start()` to `stop()`: while a team is served. */
  readonly courier: Courier
  readonly #parts: VisitParts

  constructor(parts: Parts) {
    const log = new TaskLog(parts.store, parts.journal, parts.files)
    const callerTasks = new CallerTasks({ ...parts, log })
    const webhooks = new Webhooks(parts.store, log, this.options)
    const all = { ...parts, log, callerTasks, webhooks, options: this.options }
    this.#parts = all
    this.courier = new Courier(all, this.options)
  }

  visit({ agent, caller, ...arrival }: Arrival & { agent: string; caller: Caller }): Visit {
    if (!isExposed(arrival.loaded.team, agent)) throw new Refusal('not-found', `No agent "${agent}" is served here.`)
    if (!mayCall(caller, agent)) {
      throw new Refusal('forbidden', `This token may not call the agent "${agent}".`)
    }
    return new Visit(this.#parts, { caller: principalOf(caller.name), teamId: arrival.loaded.id, agent }, arrival)
  }

  /** For a request that names no agent, such as for the list of tools. It is recorded, and reaches no task. */
  visitTeam({ caller, ...arrival }: Arrival & { caller: Caller }): Pick<Visit, 'tell' | 'hear' | 'record'> {
    const reach = { caller: principalOf(caller.name), teamId: arrival.loaded.id, agent: WHOLE_TEAM }
    return new Visit(this.#parts, reach, arrival)
  }
}
