import { v7 as uuid } from 'uuid'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { Dialect } from '../domain/remote.ts'
import { hasEnded } from '../domain/task-state.ts'
import type { Store } from '../store/store.ts'
import type { TaskRecord } from '../tasks/task-table.ts'
import type { TaskLog } from './task-log.ts'

const MAX_PER_TASK = 10

export interface WebhookParams {
  id?: string
  url: string
  token?: string
  authentication?: { scheme: string; credentials?: string }
}

export type WebhookConfig = WebhookParams & { id: string; taskId: string }

/** A webhook with events still to get. `sentSeq` is the last that it took. */
export interface Webhook {
  config: WebhookConfig
  dialect: Dialect
  sentSeq: number
}

type Row = Omit<Webhook, 'config'> & { config: string }

/** Callers' push notification configs. Their credentials are kept here, to be sent, and nowhere in the journal. */
export class Webhooks {
  /** Told, once it is on record, of each webhook that is set. */
  onSet: (webhook: Webhook) => void = () => {}
  readonly #store: Store
  readonly #log: TaskLog
  readonly #options: { privateWebhooks: boolean }

  constructor(store: Store, log: TaskLog, options: { privateWebhooks: boolean }) {
    this.#store = store
    this.#log = log
    this.#options = options
  }

  async screen({ url, token = '', authentication }: WebhookParams): Promise<void> {
    if (/[^ -~]/.test(`${token}${authentication?.scheme ?? ''}${authentication?.credentials ?? ''}`)) {
      throw new Refusal(
        'bad-input',
        "A webhook's token and credentials go in headers, so they must be printable ASCII.",
      )
    }
    const { screenUrl } = await import('../net/address-guard.ts')
    try {
      screenUrl(url, this.#options.privateWebhooks)
    } catch (error) {
      throw new Refusal('bad-input', `This webhook is refused. ${messageOf(error)}`)
    }
  }

  set(task: TaskRecord, params: WebhookParams, dialect: Dialect, sentSeq = this.#log.end(task.runId)): WebhookConfig {
    const { url, token, authentication } = params
    const config = { id: params.id || uuid(), taskId: task.taskId, url, token, authentication }
    this.#store.write(() => {
      if (this.list(task.taskId).filter(({ id }) => id !== config.id).length >= MAX_PER_TASK) {
        throw new Refusal('bad-input', `A task can have ${MAX_PER_TASK} push notification configs. Delete one first.`)
      }
      const done = hasEnded(task.state)
      const row = [task.taskId, config.id, JSON.stringify(config), dialect, sentSeq, Number(done)]
      this.#store.sql('replace into webhooks values (?, ?, ?, ?, ?, ?)').run(row)
      if (!done) this.#store.afterCommit(() => this.onSet({ config, dialect, sentSeq }))
    })
    return config
  }

  list(taskId: string): WebhookConfig[] {
    return this.#select('task_id = ?', taskId).map(({ config }) => config)
  }

  delete(taskId: string, id: string): void {
    this.#store.write(() => this.#store.sql('delete from webhooks where task_id = ? and id = ?').run(taskId, id))
  }

  open(): Webhook[] {
    return this.#select('not done')
  }

  /** False once it has been deleted or replaced. */
  stands(config: WebhookConfig): boolean {
    return this.#select('task_id = ? and config = ?', config.taskId, JSON.stringify(config)).length > 0
  }

  advance({ taskId, id }: WebhookConfig, sentSeq: number, done: boolean): void {
    const update = this.#store.sql('update webhooks set sent_seq = ?, done = ? where task_id = ? and id = ?')
    this.#store.write(() => update.run(sentSeq, Number(done), taskId, id))
  }

  #select(condition: string, ...values: string[]): Webhook[] {
    const select = `select config, form as dialect, sent_seq as sentSeq from webhooks where ${condition} order by id`
    return this.#store
      .sql<Row>(select)
      .all(...values)
      .map((row) => ({ ...row, config: JSON.parse(row.config) }))
  }
}
