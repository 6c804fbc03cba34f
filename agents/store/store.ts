import { open } from 'node:fs/promises'
import type Database from 'better-sqlite3'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { Checkpointer } from './checkpointer.ts'
import { openDatabase } from './open-database.ts'
import { remedyFor } from './storage-fault.ts'

const SYNC_EVERY_MS = 500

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
  readonly #checkpointer: Checkpointer
  readonly #statements = new Map<string, Database.Statement>()
  readonly #failure = new AbortController()
  readonly #failureListeners = new Set<() => void>()
  #batch: Batch | undefined
  #writing = false
  #syncTimer: NodeJS.Timeout | undefined

  constructor(path: string) {
    this.#checkpointer = new Checkpointer(path)
    this.#db = openDatabase(path)
  }

  /** Aborted for good once a write is lost or the file proves damaged. All work must stop, and nothing more is written. */
  get failure(): AbortSignal {
    return this.#failure.signal
  }

  get isOpen(): boolean {
    return this.#db.open
  }

  /** Returns the way to stop listening. Thousands may listen at once, which the signal itself would be slow at. */
  onFailure(listener: () => void): () => void {
    this.#failureListeners.add(listener)
    return () => this.#failureListeners.delete(listener)
  }

  /** For timers and listeners, which may outlast the store and have nobody to throw to. A failure has been told of. */
  unlessFailed(action: () => void): void {
    try {
      if (this.#db.open && !this.failure.aborted) action()
    } catch (error) {
      if (!this.failure.aborted) throw error
    }
  }

  /** On a busy path write `= +?` before an `order by`: with a bare `?`, SQLite plans the query again at each use. */
  sql<Row = never>(text: string): Database.Statement<unknown[], Row> {
    let statement = this.#statements.get(text)
    if (!statement) {
      statement = this.#watchReads(this.#watched(() => this.#db.prepare(text)))
      this.#statements.set(text, statement)
    }
    return statement as Database.Statement<unknown[], Row>
  }

  /** A write inside a write is part of it. */
  write<Result>(change: () => Result): Result {
    this.failure.throwIfAborted()
    if (this.#writing) return change()
    const batch = this.#batch ?? this.#begin()
    const kept = batch.afterCommit.length
    this.#writing = true
    try {
      this.sql('savepoint change').run()
      const result = change()
      this.sql('release change').run()
      return result
    } catch (error) {
      if (this.failure.aborted || remedyFor(error)) throw this.#fail(error)
      this.#db.exec('rollback to change; release change')
      batch.afterCommit.length = kept
      throw error
    } finally {
      this.#writing = false
    }
  }

  /** A write of one statement, which is atomic by itself and so is spared the savepoint. */
  run(text: string, values: unknown[]): Database.RunResult {
    this.failure.throwIfAborted()
    if (!this.#batch) this.#begin()
    return this.#watched(() => this.sql(text).run(values))
  }

  /** Call inside a write, or straight after `run`. If that write is rolled back, `tell` never runs. */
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
    this.#syncSoon()
    this.#checkpointer.noteCommit()
    for (const tell of batch.afterCommit) this.unlessFailed(tell)
    batch.done.resolve()
  }

  /** Commits, and leaves this connection as the process's only one for the rest of the turn. */
  settle(): void {
    this.flush()
    this.#checkpointer.rest()
  }

  close(): void {
    this.flush()
    this.#checkpointer.close()
    clearTimeout(this.#syncTimer)
    this.#db.close()
  }

  /** Damage is mostly found by a read, and must stop the work as a lost write does. */
  #watchReads(statement: Database.Statement): Database.Statement {
    const { get, all, iterate } = statement
    return Object.assign(statement, {
      get: (...values: unknown[]) => this.#watched(() => get.apply(statement, values)),
      all: (...values: unknown[]) => this.#watched(() => all.apply(statement, values)),
      iterate: (...values: unknown[]) => this.#watchedRows(() => iterate.apply(statement, values)),
    })
  }

  #watched<Result>(read: () => Result): Result {
    try {
      return read()
    } catch (error) {
      throw remedyFor(error) ? this.#fail(error) : error
    }
  }

  *#watchedRows(rows: () => Iterable<unknown>): Generator<unknown> {
    try {
      yield* rows()
    } catch (error) {
      throw remedyFor(error) ? this.#fail(error) : error
    }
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

  #syncSoon(): void {
    this.#syncTimer ??= setTimeout(() => this.#sync(), SYNC_EVERY_MS).unref()
  }

  /** Commits do not wait for the disk. This bounds what a power cut can take, off the main thread. */
  async #sync(): Promise<void> {
    this.#syncTimer = undefined
    try {
      const wal = await open(`${this.#db.name}-wal`, 'r+')
      await wal.datasync().finally(() => wal.close())
    } catch (error) {
      if (!this.#db.open) return
      // A flood of connections can use up the process's files for a while, and that loses nothing.
      if (error instanceof Error && 'code' in error && error.code === 'EMFILE') this.#syncSoon()
      else this.#fail(error)
    }
  }

  #fail(cause: unknown): Refusal {
    if (this.failure.aborted) return this.failure.reason
    const refusal = new Refusal(
      'storage',
      `Cannot use ${this.#db.name}: ${messageOf(cause)}. All work and spending has stopped. ` +
        `${remedyFor(cause) ?? 'Check the disk'}. Then start Switchboard again and resume the runs.`,
      { cause },
    )
    const batch = this.#batch
    this.#batch = undefined
    try {
      if (this.#db.inTransaction) this.#db.exec('rollback')
    } catch {
      // The first fault is the one to tell of, and closing rolls back too.
    }
    this.#failure.abort(refusal)
    for (const listener of this.#failureListeners) listener()
    batch?.done.resolve()
    return refusal
  }
}
