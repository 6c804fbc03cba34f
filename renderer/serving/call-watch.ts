import type { RunListing } from '../../agents/domain/reports.ts'
import { hasEnded, isPaused, type RunState, type Wait } from '../../agents/domain/task-state.ts'
import type { Api } from '../../main/rpc/contract.ts'
import { isOutside, ownerWaits } from './owner-waits.ts'

const FIRST_PAGE = 25
const PAGE = 500
const MOST_PAGES = 10
const CHECKS_A_ROUND = 5

/** An outside caller's run. */
export interface Call {
  runId: string
  caller: string
  agent: string
  prompt: string
  startedAt: number
  state: RunState
  /** What it wants of the owner. */
  needs?: Wait['kind']
}

/** Keeps track of one team's outside calls, in rounds of a few requests each, however many calls there are. */
export class CallWatch {
  /** The calls that have not ended, by run id. */
  readonly open = new Map<string, Call>()
  /** Each caller's latest call. */
  readonly latest = new Map<string, Call>()
  readonly teamId: string
  readonly #runs: Pick<Api['runs'], 'list' | 'get'>
  /** Open calls that may have changed since they were read, in the order in which they will be. */
  #due = new Set<string>()
  #newestRunId = ''

  constructor(runs: Pick<Api['runs'], 'list' | 'get'>, teamId: string) {
    this.#runs = runs
    this.teamId = teamId
  }

  get isBehind(): boolean {
    return this.#due.size > 0
  }

  /** `changed` says that something has happened since the last round. */
  async round(changed: boolean): Promise<void> {
    if (changed) {
      const listed = (await this.#listNew()).filter(isOutside).reverse()
      const newlyPaused = listed.filter(({ runId, state }) => isPaused(state) && this.open.get(runId)?.state !== state)
      for (const run of listed) this.#note({ ...callOf(run), needs: this.open.get(run.runId)?.needs })
      const order = [...newlyPaused.map(({ runId }) => runId), ...this.#due, ...this.open.keys()]
      this.#due = new Set(order.filter((runId) => this.open.has(runId)))
    }
    for (const runId of [...this.#due].slice(0, CHECKS_A_ROUND)) {
      this.#due.delete(runId)
      const run = await this.#runs.get({ runId })
      const call = this.open.get(runId)
      if (call) this.#note({ ...call, state: run.state, needs: ownerWaits(run)[0]?.wait.kind })
    }
  }

  /** The newest runs, and all the way back to those of the last round. */
  async #listNew(): Promise<RunListing[]> {
    const runs: RunListing[] = []
    for (let page = 0; page <= MOST_PAGES; page++) {
      const limit = page === 0 ? FIRST_PAGE : PAGE
      const more = await this.#runs.list({ teamId: this.teamId, before: runs.at(-1)?.runId, limit })
      runs.push(...more)
      if (more.length < limit || more.some(({ runId }) => runId <= this.#newestRunId)) break
    }
    this.#newestRunId = runs[0]?.runId ?? ''
    return runs
  }

  #note(call: Call): void {
    const ended = hasEnded(call.state)
    if (ended) this.open.delete(call.runId)
    else this.open.set(call.runId, call)
    if (call.runId >= (this.latest.get(call.caller)?.runId ?? '')) {
      this.latest.set(call.caller, ended ? { ...call, needs: undefined } : call)
    }
  }
}

function callOf({ runId, caller, agent, prompt, startedAt, state }: RunListing): Call {
  return { runId, caller, agent, prompt: prompt.slice(0, 80), startedAt, state }
}
