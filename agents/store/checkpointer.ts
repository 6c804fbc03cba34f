import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'

/** A command that commits less often than this in all never starts the thread. */
const COMMITS_APART = 64
const PAUSE_MS = 100
const PATIENCE_MS = 10_000
const [IDLE, ASKED, WORKING] = [0, 1, 2]

// A fault here loses nothing: the engine's own connection meets it too, and says so.
const THREAD = `
const { sqlite, path, state } = process.getBuiltinModule('node:worker_threads').workerData
const Database = process.getBuiltinModule('node:module').createRequire(sqlite)(sqlite)
for (;;) {
  Atomics.wait(state, 0, ${IDLE})
  if (Atomics.compareExchange(state, 0, ${ASKED}, ${WORKING}) !== ${ASKED}) continue
  let db
  try {
    db = new Database(path, { fileMustExist: true, timeout: 0 })
    db.pragma('wal_checkpoint(passive)')
  } catch {}
  db?.close()
  Atomics.store(state, 0, ${IDLE})
  Atomics.notify(state, 0)
}`

/**
 * Copies the write-ahead log into the database on another thread, since that waits for the disk twice. The engine's own
 * checkpoint, which lets the log start over, then finds little left to do.
 */
export class Checkpointer {
  readonly #path: string
  readonly #state = new Int32Array(new SharedArrayBuffer(4))
  #thread: Worker | undefined
  #commits = 0
  #askedAt = 0

  constructor(path: string) {
    this.#path = path
  }

  noteCommit(): void {
    if (++this.#commits < COMMITS_APART || performance.now() - this.#askedAt < PAUSE_MS) return
    this.#commits = 0
    this.#askedAt = performance.now()
    this.#thread ??= this.#start()
    Atomics.compareExchange(this.#state, 0, IDLE, ASKED)
    Atomics.notify(this.#state, 0)
  }

  /** Returns once the thread has no connection open, and will open none until the next commits. */
  rest(): void {
    Atomics.compareExchange(this.#state, 0, ASKED, IDLE)
    Atomics.wait(this.#state, 0, WORKING, PATIENCE_MS)
  }

  close(): void {
    this.rest()
    void this.#thread?.terminate()
  }

  #start(): Worker {
    const sqlite = createRequire(import.meta.url).resolve('better-sqlite3')
    const workerData = { sqlite, path: this.#path, state: this.#state }
    const thread = new Worker(THREAD, { eval: true, execArgv: [], workerData }).on('error', console.error)
    thread.unref()
    return thread
  }
}
