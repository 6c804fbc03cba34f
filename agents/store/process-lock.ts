import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { v7 as uuid } from 'uuid'
import { isBusy } from './open-database.ts'

/**
 * Tells live processes from dead ones. Each holds an exclusive SQLite lock on an empty file of its own, which the
 * operating system releases the moment that the process ends, on every platform.
 */
export class ProcessLock {
  readonly id = uuid()
  readonly #dir: string
  #held: Database.Database | undefined

  constructor(dir: string) {
    this.#dir = dir
  }

  /** Call before writing `id` anywhere. */
  take(): void {
    if (this.#held) return
    mkdirSync(this.#dir, { recursive: true })
    this.#held = new Database(this.#fileOf(this.id))
    this.#held.exec('pragma journal_mode = memory; begin exclusive')
  }

  isAlive(id: string): boolean {
    if (id === this.id) return true
    const file = this.#fileOf(id)
    let probe: Database.Database | undefined
    try {
      // A read, so that two probes at once do not take each other for the owner.
      probe = new Database(file, { readonly: true, timeout: 0 })
      probe.pragma('schema_version')
    } catch (error) {
      if (isBusy(error)) return true
      if (existsSync(file)) throw error
    } finally {
      probe?.close()
    }
    rmSync(file, { force: true })
    return false
  }

  release(): void {
    this.#held?.close()
    this.#held = undefined
    rmSync(this.#fileOf(this.id), { force: true })
  }

  #fileOf(id: string): string {
    return join(this.#dir, `${id}.lock`)
  }
}
