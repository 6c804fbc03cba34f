import { setTimeout as sleep } from 'node:timers/promises'
import type { Part } from '../domain/a2a.ts'
import { hasEnded, isPaused } from '../domain/task-state.ts'
import type { Line } from './line.ts'
import type { Mirror } from './mirror.ts'
import { Unreadable } from './read-parts.ts'
import type { RemoteStatus, Update } from './read-reply.ts'
import { isFault, RemoteFault } from './remote-fault.ts'

const FIRST_PAUSE_MS = 100
const LONGEST_PAUSE_MS = 5000
const OUTAGE_MS = 60_000
const GET_MS = 60_000

/** It has ended, or waits for something that our side can give. */
export function isResting(status: RemoteStatus | undefined): status is RemoteStatus {
  return status !== undefined && (hasEnded(status.state) || (isPaused(status.state) && !status.forOwner))
}

/** Keeps up with a remote task until it rests, by whatever the agent offers. Nothing here can start work over there. */
export class Follower {
  status: RemoteStatus | undefined
  /** A message in mid-stream, which is the answer if nothing else is. */
  aside: Part[] = []
  readonly #mirror: Mirror
  readonly #signal: AbortSignal
  readonly #onOwnerWait: (status: RemoteStatus) => void

  constructor(mirror: Mirror, signal: AbortSignal, onOwnerWait: (status: RemoteStatus) => void) {
    this.#mirror = mirror
    this.#signal = signal
    this.#onOwnerWait = onOwnerWait
  }

  hear(update: Update, taskId: string | undefined): void {
    if (update.kind === 'message') {
      this.aside = update.status?.parts ?? []
      return
    }
    if (taskId && update.taskId && update.taskId !== taskId) {
      throw new Unreadable('3.4.2', 'It tells of another task than the one that was asked about.')
    }
    this.#mirror.take(update)
    this.status = update.status ?? this.status
    if (update.status?.forOwner) this.#onOwnerWait(update.status)
  }

  async look(line: Line, taskId: string): Promise<RemoteStatus | undefined> {
    this.#signal.throwIfAborted()
    const signal = AbortSignal.any([this.#signal, AbortSignal.timeout(GET_MS)])
    this.hear(await line.ask({ name: 'get', taskId }, signal), taskId)
    return this.status
  }

  /** A stream that was joined late may have left something out, so the last word is always the task's own. */
  async follow(line: Line, taskId: string): Promise<RemoteStatus> {
    const can = { get: true, subscribe: line.route.streaming }
    let heardAt = Date.now()
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(LONGEST_PAUSE_MS, pauseMs * 1.5)) {
      let trying: keyof typeof can = 'get'
      try {
        if (can.get) await this.look(line, taskId)
        if (isResting(this.status)) return this.status
        if (can.get) heardAt = Date.now()
        trying = 'subscribe'
        if (can.subscribe) await this.#listen(line, taskId, () => (heardAt = Date.now()))
        if (isResting(this.status)) continue
      } catch (error) {
        this.#signal.throwIfAborted()
        if (!(error instanceof RemoteFault)) throw error
        if (isFault(error, 'unreached', 'busy', 'dropped', 'failed')) {
          if (Date.now() - heardAt > OUTAGE_MS)
            throw new RemoteFault('failed', `It has been out of reach for a minute. ${error.message}`)
        } else {
          const { kind } = error as RemoteFault
          const lacksIt =
            kind === 'misaddressed' || (trying === 'subscribe' && (kind === 'refused' || kind === 'garbled'))
          can[trying] = false
          if (!lacksIt || !(can.get || can.subscribe || isResting(this.status))) throw error
        }
      }
      await sleep(pauseMs, undefined, { signal: this.#signal })
    }
  }

  async #listen(line: Line, taskId: string, onHeard: () => void): Promise<void> {
    for await (const update of line.call({ name: 'subscribe', taskId }, this.#signal)) {
      if (update instanceof Unreadable) throw update
      onHeard()
      this.hear(update, taskId)
      if (isResting(this.status)) return
    }
  }
}
