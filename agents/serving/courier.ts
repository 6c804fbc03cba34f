import type { LookupFunction } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Dispatcher } from 'undici'
import type { StreamEvent, Task } from '../domain/a2a.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { Dialect } from '../domain/remote.ts'
import { callerNameOf } from '../domain/serving.ts'
import { hasEnded } from '../domain/task-state.ts'
import type { Journal } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import { recordCrossing } from '../store/wiretap.ts'
import type { TaskRecord, TaskTable } from '../tasks/task-table.ts'
import type { CallerTasks } from './caller-tasks.ts'
import type { Callers } from './callers.ts'
import type { TaskLog } from './task-log.ts'
import type { Webhook, Webhooks } from './webhooks.ts'

const TIMEOUT_MS = 15_000
const RETRY_DELAYS_MS = [250, 1000, 4000, 15_000, 60_000, 300_000, 900_000]

interface Parts {
  store: Store
  journal: Journal
  tasks: TaskTable
  callers: Callers
  callerTasks: CallerTasks
  log: TaskLog
  webhooks: Webhooks
}

export interface CourierOptions {
  privateWebhooks: boolean
  /** The body for a config that was made in an older dialect; undefined leaves the event out. */
  encode?: (dialect: Dialect, event: StreamEvent, task: () => Task) => unknown
  lookup?: LookupFunction
}

/** Posts each event of a task to its webhooks: in order, at least once, and on from where it was after a restart. */
export class Courier {
  readonly #parts: Parts
  readonly #options: CourierOptions
  readonly #rounds = new Map<string, { stop: AbortController; done: Promise<void> }>()
  #http: Promise<Dispatcher> | undefined

  constructor(parts: Parts, options: CourierOptions) {
    this.#parts = parts
    this.#options = options
  }

  /** Takes up what is undelivered, and from now on each new webhook. */
  start(): void {
    this.#parts.webhooks.onSet = (webhook) => this.#begin(webhook)
    for (const webhook of this.#parts.webhooks.open()) this.#begin(webhook)
  }

  async stop(): Promise<void> {
    this.#parts.webhooks.onSet = () => {}
    for (const { stop } of this.#rounds.values()) stop.abort()
    await Promise.all([...this.#rounds.values()].map(({ done }) => done))
    await (await this.#http)?.destroy()
    this.#http = undefined
  }

  #begin(webhook: Webhook): void {
    const key = `${webhook.config.taskId}/${webhook.config.id}`
    this.#rounds.get(key)?.stop.abort()
    const stop = new AbortController()
    const done = this.#deliver(webhook, stop.signal)
      .catch((error) => void (stop.signal.aborted || this.#parts.store.failure.aborted || console.error(error)))
      .finally(() => this.#rounds.get(key)?.stop === stop && this.#rounds.delete(key))
    this.#rounds.set(key, { stop, done })
  }

  async #deliver(webhook: Webhook, signal: AbortSignal): Promise<void> {
    const { tasks, log, webhooks, callerTasks } = this.#parts
    const { config, dialect, sentSeq } = webhook
    const { encode } = this.#options
    const task = tasks.get(config.taskId)
    for await (const page of log.follow(task, sentSeq, signal)) {
      for (const { seq, state, event } of page) {
        const body =
          dialect !== '1.0' && encode
            ? encode(dialect, event, () => callerTasks.show(tasks.get(task.taskId), {}))
            : event
        const taken = body === undefined || (await this.#postUntilTaken(task, webhook, body, signal))
        const done = !taken || (state !== null && hasEnded(state))
        webhooks.advance(config, seq, done)
        if (done) return
      }
    }
  }

  async #postUntilTaken(task: TaskRecord, webhook: Webhook, body: unknown, signal: AbortSignal): Promise<boolean> {
    const { webhooks, callers, journal } = this.#parts
    for (let attempt = 0; webhooks.stands(webhook.config) && callers.find(callerNameOf(task.caller) ?? ''); attempt++) {
      const fault = await this.#post(task, webhook, body, signal)
      if (!fault) return true
      const delayMs = fault instanceof Refusal ? undefined : RETRY_DELAYS_MS[attempt]
      if (delayMs === undefined) {
        const text = `The caller's webhook at ${new URL(webhook.config.url).origin} was given up: ${fault.message}`
        journal.append(task, { type: 'note', text })
        break
      }
      await sleep(delayMs, undefined, { signal })
    }
    return false
  }

  /** Returns what went wrong, if anything did. */
  async #post(
    task: TaskRecord,
    { config, dialect }: Webhook,
    body: unknown,
    signal: AbortSignal,
  ): Promise<Error | undefined> {
    const { url, token, authentication: auth } = config
    const headers = {
      'content-type': dialect === '1.0' ? 'application/a2a+json' : 'application/json',
      ...(token && { 'x-a2a-notification-token': token }),
      ...(auth?.credentials && { authorization: `${auth.scheme} ${auth.credentials}` }),
    }
    const carriage = { binding: 'HTTP+JSON', dialect } as const
    const out = { from: task.agent, to: task.caller, kind: 'request', method: 'webhook' } as const
    const { journal, store } = this.#parts
    const requestSeq = recordCrossing(journal, task, {
      envelope: out,
      body,
      carriage: { ...carriage, verb: 'POST', url, headers },
    })
    await store.committed()
    const { origin, pathname, search } = new URL(url)
    const post = { origin, path: pathname + search, method: 'POST', headers, body: JSON.stringify(body) }
    try {
      const reply = await (await this.#dispatcher()).request({
        ...post,
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      })
      await reply.body.dump()
      const status = reply.statusCode
      const envelope = { ...out, from: out.to, to: out.from, kind: 'reply', requestSeq } as const
      recordCrossing(journal, task, {
        envelope,
        body: null,
        carriage: { ...carriage, status },
        summary: `HTTP ${status}`,
      })
      return status < 300 ? undefined : new Error(`it answered with status ${status}.`)
    } catch (error) {
      signal.throwIfAborted()
      return error instanceof Refusal ? error : new Error(messageOf(error))
    }
  }

  #dispatcher(): Promise<Dispatcher> {
    this.#http ??= this.#options.privateWebhooks
      ? import('undici').then(({ Agent }) => new Agent())
      : import('../net/address-guard.ts').then(({ guardedAgent }) => guardedAgent(this.#options.lookup))
    return this.#http
  }
}
