import { untilAborted } from '../net/until-aborted.ts'
import type { SkillLaunch } from '../skills/warm-process.ts'
import { ModelChild } from './model-child.ts'
import type { Delta, Job, Outcome } from './model-protocol.ts'

/** Runs jobs in the order that they came, with at most one model in memory. */
export class ModelQueue {
  readonly #launch: SkillLaunch
  readonly #idleMs: number
  readonly #closed = new AbortController()
  #last: Promise<unknown> = Promise.resolve()
  #loaded: { key: string; child: ModelChild } | undefined
  #idle: NodeJS.Timeout | undefined

  constructor(launch: SkillLaunch, idleMs: number) {
    this.#launch = launch
    this.#idleMs = idleMs
  }

  /** An abort, or an error from `onDelta`, rejects at once, whether the job is waiting or running. */
  run(job: Job, given?: AbortSignal, onDelta?: (delta: Delta) => void): Promise<Outcome> {
    const failed = new AbortController()
    const signal = AbortSignal.any([this.#closed.signal, failed.signal, ...(given ? [given] : [])])
    const hear = (delta: Delta) => {
      try {
        if (!signal.aborted) onDelta?.(delta)
      } catch (error) {
        failed.abort(error)
      }
    }
    const outcome = this.#last.then(() => this.#start(job, signal, hear))
    this.#last = outcome.catch(() => {})
    return untilAborted(outcome, signal)
  }

  async close(): Promise<void> {
    this.#closed.abort()
    await this.#loaded?.child.kill()
    await this.#last
    clearTimeout(this.#idle)
  }

  async #start(job: Job, signal: AbortSignal, onDelta: (delta: Delta) => void): Promise<Outcome> {
    signal.throwIfAborted()
    clearTimeout(this.#idle)
    const key = JSON.stringify(job.source)
    if (this.#loaded?.key !== key || !this.#loaded.child.isAlive) {
      await this.#loaded?.child.kill()
      signal.throwIfAborted()
      this.#loaded = { key, child: new ModelChild(this.#launch) }
    }
    const { child } = this.#loaded
    try {
      return await child.run(job, signal, onDelta)
    } finally {
      this.#idle = setTimeout(() => child.kill(), this.#idleMs).unref()
    }
  }
}
