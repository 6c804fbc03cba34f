import type { Caller } from '../../../agents/domain/serving.ts'
import type { TaskState } from '../../../agents/domain/task-state.ts'
import type { LoadedTeam } from '../../../agents/domain/team-file.ts'
import type { Reception } from '../../../agents/serving/reception.ts'
import type { Arrival, Visit } from '../../../agents/serving/visit.ts'
import type { Site } from '../a2a/site.ts'

/** Who is at the other end of a connection. */
export interface Guest {
  /** Reads the caller's terms as they are now. Refuses one that has been revoked. */
  identify(): Caller
  /** Its tokens, which must not be recorded. */
  secrets: string[]
  /** Counts a request against the caller's limits, where the transport has not. Call the result when it is over. */
  admit?(caller: Caller): () => void
}

/** One MCP request. It becomes a visit once it is known which agent it is for, if any. */
export class Passage {
  readonly caller: Caller
  readonly loaded: LoadedTeam
  readonly request: Arrival['request']
  /** The state of the task that the reply tells of. */
  state: TaskState | undefined
  readonly #site: Site
  readonly #guest: Guest
  #visit: Visit | undefined
  #teamVisit: ReturnType<Reception['visitTeam']> | undefined

  constructor(site: Site, guest: Guest, request: Arrival['request']) {
    this.#site = site
    this.#guest = guest
    this.caller = guest.identify()
    this.loaded = site.team()
    this.request = request
  }

  /** Refuses, each time that it is called, if the token has been revoked or the agent withdrawn since. */
  visit(agent: string): Visit {
    const { reception } = this.#site.workbench
    reception.visit({ ...this.#arrival, agent, loaded: this.#site.team(), caller: this.#guest.identify() })
    this.#visit ??= reception.visit({ ...this.#arrival, agent })
    return this.#visit
  }

  /** Where the request, and all that follows from it, is recorded. */
  get log() {
    this.#teamVisit ??= this.#site.workbench.reception.visitTeam(this.#arrival)
    return this.#visit ?? this.#teamVisit
  }

  get #arrival() {
    return { loaded: this.loaded, caller: this.caller, request: this.request, secrets: this.#guest.secrets }
  }
}
