import type { ServerContext } from '@modelcontextprotocol/server'
import { readableText, type StreamEvent, type Task } from '../../../agents/domain/a2a.ts'
import { hasEnded } from '../../../agents/domain/task-state.ts'
import { stateOf } from '../a2a/operations.ts'
import { recheck } from '../recheck.ts'
import type { Passage } from './passage.ts'

const HEARTBEAT_MS = 15_000
/** Most clients give up on a silent call after a minute, and the work that was paid for would be lost with it. */
const SILENT_WAIT_MS = 50_000

/** Waits for the tasks of one tool call, and tells the client of their progress. */
export class Follower {
  readonly #passage: Passage
  readonly #request: ServerContext['mcpReq']
  #progress = 0

  constructor(passage: Passage, { mcpReq }: ServerContext) {
    this.#passage = passage
    this.#request = mcpReq
  }

  /** Returns the task once it stops, or as it is when the wait ends: a call that is canceled waits no longer. */
  async follow(agent: string, open: (signal: AbortSignal) => AsyncIterable<StreamEvent[]>): Promise<Task> {
    const passage = this.#passage
    const visit = passage.visit(agent)
    const enough = new AbortController()
    const timers = [
      recheck(
        () => passage.visit(agent),
        () => enough.abort(),
      ),
      this.#request._meta?.progressToken === undefined
        ? setTimeout(() => enough.abort(), SILENT_WAIT_MS)
        : setInterval(() => this.#report(), HEARTBEAT_MS),
    ]
    let id = ''
    try {
      for await (const events of open(AbortSignal.any([enough.signal, this.#request.signal]))) {
        for (const event of events) if ('task' in event) id = event.task.id
        const chunks = events.flatMap((event) => ('artifactUpdate' in event ? [event.artifactUpdate.artifact] : []))
        const text = chunks.map(({ parts }) => readableText(parts)).join('')
        if (text || this.#progress === 0) await this.#report(text || undefined)
      }
    } finally {
      for (const timer of timers) clearTimeout(timer)
    }
    if (enough.signal.aborted) passage.visit(agent)
    return visit.peek(id)
  }

  /** A client that gives up on the call that set a task to work has no more use for the task. */
  async cancelIfAbandoned(agent: string, task: Task): Promise<Task> {
    const isAbandoned = this.#request.signal.aborted && !hasEnded(stateOf(task.status.state))
    return isAbandoned ? this.#passage.visit(agent).cancel(task.id) : task
  }

  async #report(message?: string): Promise<void> {
    const progressToken = this.#request._meta?.progressToken
    if (progressToken === undefined) return
    const params = { progressToken, progress: ++this.#progress, message }
    // If the client has gone, the request's signal says so.
    await this.#request.notify({ method: 'notifications/progress', params }).catch(() => {})
  }
}
