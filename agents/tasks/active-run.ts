import { Refusal } from '../domain/refusal.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { RunRecord } from './run-table.ts'

/** What has been used of the run's limits. */
export interface Used {
  tasks: number
  turns: number
}

interface RunEvents {
  onIdle(): void
  onLimit(refusal: Refusal): void
}

/** A run while this process owns it. It counts what is still going on, and what is left of the run's limits. */
export class ActiveRun {
  readonly record: RunRecord
  readonly loaded: LoadedTeam
  readonly #used: Used
  readonly #events: RunEvents
  readonly #since = Date.now()
  readonly #deadline: NodeJS.Timeout
  #going = 0

  constructor(record: RunRecord, loaded: LoadedTeam, used: Used, events: RunEvents) {
    this.record = record
    this.loaded = loaded
    this.#used = used
    this.#events = events
    const leftMs = loaded.team.limits.seconds * 1000 - record.workedMs
    this.#deadline = setTimeout(() => this.#exceed('seconds', 'seconds of work'), Math.max(0, leftMs))
  }

  /** The run stays owned until every such mark is lifted. */
  enter(): () => void {
    this.#going += 1
    return () => {
      if (--this.#going === 0) this.#events.onIdle()
    }
  }

  get idle(): boolean {
    return this.#going === 0
  }

  /** Past the limit this stops the whole run, not just the task that asked. */
  use(limit: keyof Used): void {
    if (this.#used[limit] >= this.loaded.team.limits[limit]) {
      throw this.#exceed(limit, limit === 'turns' ? 'model calls' : 'tasks')
    }
    this.#used[limit] += 1
  }

  giveBack(limit: keyof Used): void {
    this.#used[limit] -= 1
  }

  left(limit: keyof Used): number {
    return this.loaded.team.limits[limit] - this.#used[limit]
  }

  /** Returns the time worked. */
  finish(): number {
    clearTimeout(this.#deadline)
    return Date.now() - this.#since
  }

  #exceed(limit: keyof Used | 'seconds', unit: string): Refusal {
    const allowed = this.loaded.team.limits[limit]
    const refusal = new Refusal(
      'limit',
      `The run reached its limit of ${allowed} ${unit}. Its work so far is kept. To allow more, raise limits.${limit}.`,
    )
    this.#events.onLimit(refusal)
    return refusal
  }
}
