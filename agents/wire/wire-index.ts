import { type ChildProcess, spawn } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { DATABASE } from '../store/open-database.ts'
import { isBusy } from '../store/storage-fault.ts'
import type { Store } from '../store/store.ts'
import { IndexReader, MARK, reachOf } from './index-reader.ts'
import { newestSeq } from './scan.ts'

const FOLDER = 'wire-index'
/** A change to the index's tables or terms takes the next number. */
const FILE = '1.db'
/** So many entries are scanned in a few hundredths of a second, and are not worth a process. */
const SCANNED_ENTRIES = 10_000
const REST_MS = 30_000

interface Launch {
  command: string
  args: string[]
  env?: Record<string, string>
}

export const indexPathIn = (dataDir: string) => join(dataDir, FOLDER, FILE)

export function removeWireIndex(dataDir: string): void {
  rmSync(join(dataDir, FOLDER), { recursive: true, force: true, maxRetries: 5 })
}

/**
 * A file beside the database that tells a scan which envelopes it can skip. Another process builds it from the journal,
 * so writing costs no more for it. It may be missing, behind or deleted at any time: that only makes scans longer.
 */
export class WireIndex {
  readonly #store: Store
  readonly #dataDir: string
  readonly #launch: Launch | undefined
  #indexing: { child: ChildProcess; ended: Promise<void> } | undefined
  #restUntil = 0
  #holds = 0

  constructor(store: Store, dataDir: string, launch?: Launch) {
    this.#store = store
    this.#dataDir = dataDir
    this.#launch = launch
  }

  /** `look` gets no reader if there is no sound index of this journal, and is run again if damage shows midway. */
  read<Result>(look: (reader?: IndexReader) => Result): Result {
    const path = indexPathIn(this.#dataDir)
    if (!existsSync(path)) return look()
    try {
      const db = new Database(path, { fileMustExist: true, timeout: 0 })
      try {
        db.exec('begin')
        const reach = db.pragma('schema_version', { simple: true }) ? reachOf(db) : undefined
        if (!reach) return look()
        if (this.#store.sql<{ mark: string }>(MARK).get(reach.seq)?.mark === reach.mark)
          return look(new IndexReader(db, reach.seq))
      } finally {
        db.close()
      }
    } catch (error) {
      if (!(error instanceof Database.SqliteError)) throw error
      if (isBusy(error)) return look()
    }
    this.#indexing?.child.kill()
    removeWireIndex(this.#dataDir)
    return look()
  }

  /** For when someone looks at the wire. Starts the indexing if the index is far behind, and resolves when that ends. */
  async catchUp(): Promise<void> {
    const mayStart = !this.#indexing && this.#holds === 0 && performance.now() >= this.#restUntil
    if (this.#launch && mayStart && this.#backlog() > SCANNED_ENTRIES) this.#start(this.#launch)
    await this.#indexing?.ended
  }

  /** Keeps the indexing, which has the database open, from running during `work`. */
  async without<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#holds += 1
    try {
      if (this.#indexing) await this.stop()
      return await work()
    } finally {
      this.#holds -= 1
      this.#restUntil = 0
    }
  }

  async stop(): Promise<void> {
    this.#indexing?.child.kill()
    await this.#indexing?.ended
  }

  #backlog(): number {
    return newestSeq(this.#store) - this.read((reader) => reader?.upTo ?? 0)
  }

  #start({ command, args, env }: Launch): void {
    const paths = [join(this.#dataDir, DATABASE), indexPathIn(this.#dataDir)]
    const child = spawn(command, [...args, ...paths], {
      env,
      stdio: ['ignore', 'ignore', 'inherit'],
      windowsHide: true,
    })
    const ended = new Promise((resolve) => child.on('error', resolve).on('exit', resolve)).then(() => {
      this.#indexing = undefined
      this.#restUntil = performance.now() + REST_MS
    })
    this.#indexing = { child, ended }
  }
}
