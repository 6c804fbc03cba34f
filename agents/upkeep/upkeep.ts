import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '../domain/refusal.ts'
import type { BackupReport, Progress, PruneReport, RestorePlan } from '../domain/upkeep.ts'
import type { Ledger } from '../ledger/ledger.ts'
import { DATABASE } from '../store/open-database.ts'
import { isBusy } from '../store/storage-fault.ts'
import type { Store } from '../store/store.ts'
import { removeWireIndex, type WireIndex } from '../wire/wire-index.ts'
import { backUp } from './backup.ts'
import { filesUnder } from './data-folder.ts'
import { Prune } from './prune.ts'
import { inUse, restore } from './restore.ts'
import { planRestore } from './restore-plan.ts'
import type { Tell } from './slices.ts'

interface Parts {
  store: Store
  ledger: Ledger
  wireIndex: WireIndex
  dataDir: string
}

/** Looks after the data folder, one job at a time. */
export class Upkeep {
  readonly #parts: Parts
  #progress: Progress | null = null

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Of the job under way. */
  get progress(): Progress | null {
    return this.#progress
  }

  async size(): Promise<{ totalBytes: number; databaseBytes: number }> {
    const { dataDir } = this.#parts
    const files = await filesUnder(dataDir)
    const database = ['', '-wal'].map((ending) => join(dataDir, DATABASE + ending))
    const sum = (some: typeof files) => some.reduce((bytes, { stats }) => bytes + stats.size, 0)
    return { totalBytes: sum(files), databaseBytes: sum(files.filter(({ path }) => database.includes(path))) }
  }

  backUp(file: string, replace = false): Promise<BackupReport> {
    return this.#job((tell) => backUp(this.#parts.dataDir, resolve(file), replace, tell))
  }

  /** Of the runs that ended before this moment. */
  prune(before: number, dryRun = false): Promise<PruneReport> {
    const { store, ledger, dataDir } = this.#parts
    return this.#job(async (tell) => {
      const pruning = new Prune(store, ledger.transcripts, { before, dryRun })
      if (dryRun) return pruning.run(tell)
      // The index holds traces of the text. It goes first in case the pass is cut off, and again in case another
      // process has rebuilt it meanwhile.
      removeWireIndex(dataDir)
      return pruning.run(tell).finally(() => removeWireIndex(dataDir))
    })
  }

  planRestore(file: string): Promise<RestorePlan> {
    return this.#job((tell) => this.#plan(file, tell))
  }

  /** `close` must close the workbench, which is called for only once the backup is ready to be put in place. */
  restore(file: string, close: () => Promise<void>): Promise<string> {
    return this.#job(async (tell) => {
      const plan = await this.#plan(file, tell)
      return restore(this.#parts.dataDir, plan.file, tell, () => {
        this.#refuseIfShared()
        return close()
      })
    })
  }

  async #plan(file: string, tell: Tell): Promise<RestorePlan> {
    this.#refuseIfShared()
    tell({ doing: 'Checking the backup' })
    // The check is one call into SQLite, so whoever watches is given time to hear of it first.
    await sleep(200)
    return planRestore(this.#parts.dataDir, resolve(file))
  }

  async #job<Result>(work: (tell: Tell) => Promise<Result>): Promise<Result> {
    if (this.#progress) throw new Refusal('conflict', `${this.#progress.doing} is under way. Wait until it is done.`)
    this.#parts.store.flush()
    this.#progress = { doing: 'Starting' }
    try {
      const tell: Tell = (progress) => {
        this.#progress = progress
      }
      return await this.#parts.wireIndex.without(() => work(tell))
    } finally {
      this.#progress = null
    }
  }

  /** Asks through this process's own connection, which would stand in the way of any other. */
  #refuseIfShared(): void {
    const { store, dataDir } = this.#parts
    store.settle()
    // A failed store may be past answering; the restore asks again once it is closed.
    if (store.failure.aborted) return
    const pragma = (text: string) => store.sql<{ timeout: number }>(`pragma ${text}`).get()
    const patienceMs = pragma('busy_timeout')?.timeout
    try {
      pragma('busy_timeout = 0')
      pragma('locking_mode = exclusive')
      store.sql('begin exclusive').run()
      store.sql('rollback').run()
    } catch (error) {
      throw isBusy(error) ? inUse(dataDir) : error
    } finally {
      pragma('locking_mode = normal')
      // The lock goes at the next read.
      pragma('schema_version')
      pragma(`busy_timeout = ${patienceMs}`)
    }
  }
}
