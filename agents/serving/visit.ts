import type { Message, StreamEvent, Task } from '../domain/a2a.ts'
import type { EnvelopeHead } from '../domain/events.ts'
import { Refusal } from '../domain/refusal.ts'
import { outsideLogOf } from '../domain/serving.ts'
import { hasEnded, isPaused, type TaskState } from '../domain/task-state.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { Files } from '../store/files.ts'
import type { Journal, Place } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import { type Crossing, recordCrossing } from '../store/wiretap.ts'
import type { Exchange } from '../tasks/exchange.ts'
import type { TaskRecord, TaskTable } from '../tasks/task-table.ts'
import type { CallerTasks, ListParams, Reach, TaskPage } from './caller-tasks.ts'
import { takeMessage } from './intake.ts'
import type { TaskLog } from './task-log.ts'
import type { WebhookConfig, WebhookParams, Webhooks } from './webhooks.ts'

export interface VisitParts {
  store: Store
  files: Files
  journal: Journal
  tasks: TaskTable
  exchange: Exchange
  callerTasks: CallerTasks
  log: TaskLog
  webhooks: Webhooks
  options: { deduplicate: boolean }
}

export interface Arrival {
  loaded: LoadedTeam
  /** As it came over the wire. */
  request: Pick<Crossing, 'body' | 'carriage' | 'summary'> & { method: string }
  /** Values in the request that must not be recorded. */
  secrets?: string[]
  /** The request activated the cost extension. */
  wantsCost?: boolean
}

export interface SendParams {
  message: Message
  configuration?: { returnImmediately?: boolean; historyLength?: number; taskPushNotificationConfig?: WebhookParams }
}

export type Telling = Omit<Crossing, 'envelope'> & Pick<EnvelopeHead, 'method'> & { kind: 'reply' | 'event' }

const stopsStream = (state: TaskState | null) => state !== null && (hasEnded(state) || isPaused(state))

/**
 * One request from an outside caller, whatever its binding or dialect. It reaches only that caller's tasks, and is
 * recorded under the task that it turns out to concern. Its parameters have been validated.
 */
export class Visit {
  readonly #parts: VisitParts
  readonly #reach: Reach
  readonly #arrival: Arrival
  #filed: { place: Place; requestSeq: number } | undefined

  constructor(parts: VisitParts, reach: Reach, arrival: Arrival) {
    this.#parts = parts
    this.#reach = reach
    this.#arrival = arrival
  }

  /** Waits until the task ends or pauses, unless the request says otherwise. The signal ends the wait, not the task. */
  async send(params: SendParams, signal?: AbortSignal): Promise<Task> {
    const { returnImmediately, historyLength } = params.configuration ?? {}
    const { taskId } = (await this.#take(params)).task
    return this.#show(returnImmediately ? this.#find(taskId) : await this.#stopped(taskId, signal), historyLength)
  }

  async *stream(params: SendParams, signal: AbortSignal): AsyncGenerator<StreamEvent[]> {
    const { task, cursor, repeated } = await this.#take(params)
    yield [{ task: this.#show(task, params.configuration?.historyLength, cursor) }]
    if (!(repeated && stopsStream(task.state))) yield* this.#follow(task, cursor, signal)
  }

  async *subscribe(id: string, signal: AbortSignal): AsyncGenerator<StreamEvent[]> {
    // One write is one view of the database, so no event falls between the task and the cursor.
    const { task, cursor } = this.#parts.store.write(() => this.#now(this.#find(id)))
    if (hasEnded(task.state))
      throw new Refusal('already-ended', `Task ${id} is ${task.state}, so there is nothing to follow.`)
    yield [{ task: this.#show(task, undefined, cursor) }]
    yield* this.#follow(task, cursor, signal)
  }

  get({ id, historyLength }: { id: string; historyLength?: number }): Task {
    return this.#show(this.#find(id), historyLength)
  }

  /** As `get`, for a request that may turn out to concern another task. */
  peek(id: string): Task {
    return this.#show(this.#parts.callerTasks.get(this.#reach, id), 0)
  }

  list(params: ListParams): TaskPage {
    return this.#parts.callerTasks.list(this.#reach, params, this.#arrival.wantsCost ?? false)
  }

  async cancel(id: string, signal?: AbortSignal): Promise<Task> {
    this.#parts.exchange.cancel(this.#find(id).taskId)
    // Until the run is given up, calls that were cut off are still being settled, and its cost is not final.
    await this.#parts.exchange.settled(this.#find(id).runId)
    return this.#show(await this.#stopped(id, signal))
  }

  async createWebhook(params: WebhookParams & { taskId: string }): Promise<WebhookConfig> {
    const task = this.#find(params.taskId)
    await this.#parts.webhooks.screen(params)
    return this.#parts.webhooks.set(task, params, this.#dialect)
  }

  listWebhooks(taskId: string): WebhookConfig[] {
    return this.#parts.webhooks.list(this.#find(taskId).taskId)
  }

  getWebhook({ taskId, id }: { taskId: string; id: string }): WebhookConfig {
    const config = this.listWebhooks(taskId).find((each) => each.id === id)
    if (!config) throw new Refusal('not-found', `Task ${taskId} has no push notification config ${id}.`)
    return config
  }

  deleteWebhook({ taskId, id }: { taskId: string; id: string }): void {
    this.#parts.webhooks.delete(this.#find(taskId).taskId, id)
  }

  /** Records a reply or an event. Send it once the store has committed. */
  tell({ kind, method, ...crossing }: Telling, secrets: string[] = []): void {
    const { caller, agent } = this.#reach
    const { place, requestSeq } = this.record()
    const envelope = { from: agent, to: caller, kind, method, requestSeq }
    recordCrossing(this.#parts.journal, place, { ...crossing, envelope }, [
      ...(this.#arrival.secrets ?? []),
      ...secrets,
    ])
  }

  /** Records what else the caller says while its request is open: an answer, or that it gives up. */
  hear({ method, ...crossing }: Arrival['request']): void {
    const envelope = { from: this.#reach.caller, to: this.#reach.agent, kind: 'event', method } as const
    recordCrossing(this.#parts.journal, this.record().place, { ...crossing, envelope }, this.#arrival.secrets)
  }

  /** Records the request, unless that has been done. */
  record(): { place: Place; requestSeq: number } {
    return this.#file({ runId: outsideLogOf(this.#reach.teamId), taskId: '' })
  }

  get #dialect() {
    return this.#arrival.request.carriage.dialect ?? '1.0'
  }

  async #take({ message, configuration }: SendParams) {
    const { store, webhooks, tasks, options } = this.#parts
    const { loaded } = this.#arrival
    const webhook = configuration?.taskPushNotificationConfig
    if (message.taskId) this.#find(message.taskId)
    if (webhook) await webhooks.screen(webhook)
    return store.write(() => {
      const { taskId, repeated } = takeMessage(this.#parts, { loaded, reach: this.#reach, ...options }, message)
      const task = tasks.get(taskId)
      this.#file(task)
      if (webhook && !repeated) webhooks.set(task, webhook, this.#dialect, task.changedSeq - 1)
      if (repeated) return { ...this.#now(task), repeated }
      // The stream opens with the task as it was accepted, and its first event is that it works.
      const isWorking = task.state === 'working'
      const opening: TaskRecord = { ...task, state: message.taskId ? 'working' : 'submitted', statusText: null }
      return { task: opening, cursor: isWorking ? task.changedSeq - 1 : task.changedSeq, repeated }
    })
  }

  #now(task: TaskRecord) {
    return { task, cursor: this.#parts.log.end(task.runId) }
  }

  async #stopped(id: string, signal?: AbortSignal): Promise<TaskRecord> {
    const { log, tasks, store } = this.#parts
    const place = this.#filed?.place ?? this.#find(id)
    while (!tasks.isAtRest(place) && !signal?.aborted) {
      await log.next(place, (fact) => fact.type === 'task-state' && stopsStream(fact.state), signal)
    }
    await store.committed()
    return this.#find(id)
  }

  async *#follow(task: TaskRecord, cursor: number, signal: AbortSignal): AsyncGenerator<StreamEvent[]> {
    for await (const page of this.#parts.log.follow(task, cursor, signal)) {
      const end = page.findIndex(({ state }) => stopsStream(state))
      const last = page[end]?.event
      if (last && 'statusUpdate' in last && this.#arrival.wantsCost)
        last.statusUpdate.metadata = this.#parts.callerTasks.costOf(task)
      yield page.slice(0, last ? end + 1 : undefined).map(({ event }) => event)
      if (last) return
    }
  }

  #find(id: string): TaskRecord {
    const task = this.#parts.callerTasks.get(this.#reach, id)
    this.#file(task)
    return task
  }

  #show(task: TaskRecord, historyLength?: number, untilSeq?: number): Task {
    return this.#parts.callerTasks.show(task, { historyLength, withCost: this.#arrival.wantsCost }, untilSeq)
  }

  #file({ runId, taskId }: Place) {
    if (this.#filed) return this.#filed
    const {
      request: { method, ...crossing },
      secrets,
    } = this.#arrival
    const envelope = { from: this.#reach.caller, to: this.#reach.agent, kind: 'request', method } as const
    const place = { runId, taskId }
    this.#filed = { place, requestSeq: recordCrossing(this.#parts.journal, place, { ...crossing, envelope }, secrets) }
    return this.#filed
  }
}
