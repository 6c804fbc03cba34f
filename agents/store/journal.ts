import type { Carriage, EnvelopeHead, Fact, JournalEvent } from '../domain/events.ts'
import { Files } from './files.ts'
import type { Store } from './store.ts'

const POLL_MS = 100
const PAGE = 2000
const SELECT_EVENTS = `select seq, at, task_id, fact, envelope from journal where run_id = +? and seq > ? order by seq limit ${PAGE}`

/** The task, and so the run, that an entry belongs to. */
export interface Place {
  runId: string
  taskId: string
}

/** An entry's body is an envelope's message, a step's result, or the A2A event that a change of a task amounts to. */
export interface Attachment {
  body: unknown
  envelope?: EnvelopeHead
  carriage?: Carriage
  stepKey?: string
}

export interface JournalRow {
  seq: number
  at: number
  runId: string
  taskId: string
  fact: string
  envelope: string | null
}

export const EVENT_COLUMNS = 'seq, at, run_id as runId, task_id as taskId, fact, envelope'

export function toEvent({ seq, at, runId, taskId, fact, envelope }: JournalRow): JournalEvent {
  return { seq, at, runId, taskId, fact: JSON.parse(fact), envelope: envelope ? JSON.parse(envelope) : undefined }
}

/** `isOwn`: this process wrote it. */
type Listener = (event: JournalEvent, isOwn: boolean) => void

/** The append-only record, and the feed of it: committed entries in order, whichever process wrote them. */
export class Journal {
  readonly #store: Store
  readonly #files: Files
  /** By run; those under '' hear every run. */
  readonly #listeners = new Map<string, Set<Listener>>()
  readonly #foreignListeners = new Set<() => void>()
  #publishedSeq = 0
  #dataVersion = 0
  #poll: NodeJS.Timeout | undefined

  constructor(store: Store) {
    this.#store = store
    this.#files = new Files(store)
  }

  append({ runId, taskId }: Place, fact: Fact, attachment?: Attachment): JournalEvent {
    const { envelope, carriage, stepKey } = attachment ?? {}
    const json = attachment && JSON.stringify(attachment.body ?? null)
    const body = json && (carriage || stepKey) ? this.#files.fold(json) : json
    const at = Date.now()
    const { lastInsertRowid } = this.#store.run(
      'insert into journal (at, run_id, task_id, fact, envelope, carriage, step_key, body) values (?, ?, ?, ?, ?, ?, ?, ?)',
      [at, runId, taskId, JSON.stringify(fact), JSON.stringify(envelope), JSON.stringify(carriage), stepKey, body],
    )
    const event = { seq: Number(lastInsertRowid), at, runId, taskId, fact, envelope }
    this.#store.afterCommit(() => this.#publishOwn(event))
    return event
  }

  /** A task's finished steps, by key. */
  steps(taskId: string): Map<string, unknown> {
    const rows = this.#store
      .sql<{ key: string; body: string }>(
        'select step_key as key, body from journal where task_id = ? and step_key is not null',
      )
      .all(taskId)
    return new Map(rows.map(({ key, body }) => [key, JSON.parse(this.#files.unfold(body))]))
  }

  *events(runId: string, afterSeq = 0): Generator<JournalEvent> {
    this.#store.flush()
    const select = this.#store.sql<[number, number, string, string, string | null]>(SELECT_EVENTS).raw()
    for (let page = select.all(runId, afterSeq); ; page = select.all(runId, page.at(-1)?.[0])) {
      for (const [seq, at, taskId, fact, envelope] of page) yield toEvent({ seq, at, runId, taskId, fact, envelope })
      if (page.length < PAGE) return
    }
  }

  /** Hears one run, or every run for ''. A listener must not throw. Returns the way to stop. */
  subscribe(runId: string, listener: Listener): () => void {
    this.#startFeed()
    const listeners = this.#listeners.get(runId) ?? new Set()
    this.#listeners.set(runId, listeners.add(listener))
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(runId)
    }
  }

  /** Hears that another process has written something, to the journal or not. */
  onForeignWrite(listener: () => void): () => void {
    this.#startFeed()
    this.#foreignListeners.add(listener)
    return () => this.#foreignListeners.delete(listener)
  }

  close(): void {
    clearInterval(this.#poll)
  }

  #startFeed(): void {
    if (this.#poll) return
    const last = this.#store.sql<{ seq: number | null }>('select max(seq) as seq from journal').get()
    this.#publishedSeq = last?.seq ?? 0
    this.#poll = setInterval(() => this.#store.unlessFailed(() => this.#lookForOthers()), POLL_MS).unref()
  }

  #lookForOthers(): void {
    this.#store.flush()
    if (this.#store.failure.aborted) return
    const version = this.#store.sql<{ data_version: number }>('pragma data_version').get()?.data_version ?? 0
    if (version === this.#dataVersion) return
    this.#dataVersion = version
    this.#catchUp(Number.MAX_SAFE_INTEGER)
    for (const listener of this.#foreignListeners) listener()
  }

  #publishOwn(event: JournalEvent): void {
    if (!this.#poll) return
    if (event.seq > this.#publishedSeq + 1) this.#catchUp(event.seq)
    this.#publish(event, true)
  }

  #catchUp(beforeSeq: number): void {
    const rows = this.#store
      .sql<JournalRow>(`select ${EVENT_COLUMNS} from journal where seq > ? and seq < ? order by seq`)
      .all(this.#publishedSeq, beforeSeq)
    for (const row of rows) this.#publish(toEvent(row), false)
  }

  #publish(event: JournalEvent, isOwn: boolean): void {
    this.#publishedSeq = Math.max(this.#publishedSeq, event.seq)
    for (const listener of this.#listeners.get(event.runId) ?? []) listener(event, isOwn)
    for (const listener of this.#listeners.get('') ?? []) listener(event, isOwn)
  }
}
