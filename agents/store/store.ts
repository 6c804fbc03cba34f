import { open } from 'node:fs/promises'
import Database from 'better-sqlite3'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { openDatabase } from './open-database.ts'

const SYNC_EVERY_MS = 500
const STORAGE_FAULTS = /^SQLITE_(BUSY|FULL|IOERR|CORRUPT|NOTADB|READONLY|CANTOPEN|NOMEM)/

interface Batch {
  afterCommit: (() => void)[]
  done: PromiseWithResolvers<void>
}

/**
 * The database, with group commit. Each `write` is synchronous and atomic; the writes of one turn of the event loop
 * share a commit at its end. Nothing may leave the process on the strength of a write before `committed()`.
 */
export class Store {
  readonly #db: Database.Database
  readonly #statements = new Map<string, Database.Statement>()
  readonly #failure = new AbortController()
  readonly #failureListeners = new Set<() => void>()
  #batch: Batch | undefined
  #writing = false
  #syncTimer: NodeJS.Timeout | undefined

  constructor(path: string) {
    this.#db = openDatabase(path)
  }

  /** Aborted for good once a write is lost: what is in memory no longer matches the disk, so all work must stop. */
  get failure(): AbortSignal {
    return this.#failure.signal
  }

  /** Returns the way to stop listening. Thousands may listen at once, which the signal itself would be slow at. */
  onFailure(listener: () => void): () => void {
    this.#failureListeners.add(listener)
    return () => this.#failureListeners.delete(listener)
  }

  sql<Row = never>(text: string): Database.Statement<unknown[], Row> {
    let statement = this.#statements.get(text)
    if (!statement) {
      statement = this.#db.prepare(text)
      this.#statements.set(text, statement)
    }
    return statement as Database.Statement<unknown[], Row>
  }

  /** A write inside a write is part of it. */
  write<Result>(change: () => Result): Result {
    if (this.#writing) return change()
    this.failure.throwIfAborted()
    const batch = this.#batch ?? this.#begin()
    const kept = batch.afterCommit.length
    this.#writing = true
    try {
      this.sql('savepoint change').run()
      const result = change()
      this.sql('release change').run()
      return result
    } catch (error) {
      if (error instanceof Database.SqliteError && STORAGE_FAULTS.test(error.code)) throw this.#fail(error)
      this.#db.exec('rollback to change; release change')
      batch.afterCommit.length = kept
      throw error
    } finally {
      this.#writing = false
    }
  }

  /** Call inside a write. If that write is rolled back, `tell` never runs. */
  afterCommit(tell: () => void): void {
    this.#batch?.afterCommit.push(tell)
  }

  async committed(): Promise<void> {
    await this.#batch?.done.promise
    this.failure.throwIfAborted()
  }

  /** Commits now, so that a read which follows sees only what is on record. */
  flush(): void {
    const batch = this.#batch
    if (!batch || this.#writing) return
    try {
      this.sql('commit').run()
    } catch (error) {
      this.#fail(error)
      return
    }
    this.#batch = undefined
    this.#syncTimer ??= setTimeout(() => this.#sync(), SYNC_EVERY_MS).unref()
    for (const tell of batch.afterCommit) tell()
    batch.done.resolve()
  }

  close(): void {
    this.flush()
    clearTimeout(this.#syncTimer)
    this.#db.close()
  }

  #begin(): Batch {
    try {
      this.sql('begin immediate').run()
    } catch (error) {
      throw this.#fail(error)
    }
    setImmediate(() => this.flush())
    this.#batch = { afterCommit: [], done: Promise.withResolvers() }
    return this.#batch
  }

  /** Commits do not wait for the disk. This bounds what a power cut can take, off the main thread. */
  async #sync(): Promise<void> {
    this.#syncTimer = undefined
    try {
      const wal = await open(`${this.#db.name}-wal`, 'r+')
      await wal.datasync().finally(() => wal.close())
    } catch (error) {
      if (this.#db.open) this.#fail(error)
    }
  }

  #fail(cause: unknown): Refusal {
    const refusal = new Refusal(
      'storage',
      `Cannot write to ${this.#db.name}: ${messageOf(cause)}. All work and spending has stopped. ` +
        'Mend the cause, start Switchboard again and resume the runs.',
      { cause },
    )
    const batch = this.#batch
    this.#batch = undefined
    if (this.#db.open && this.#db.inTransaction) this.#db.exec('rollback')
    this.#failure.abort(refusal)
    for (const listener of this.#failureListeners) listener()
    batch?.done.resolve()
    return refusal
  }
}
