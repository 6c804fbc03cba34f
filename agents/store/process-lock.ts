import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import Database from 'better-sqlite3'
import { v7 as uuid } from 'uuid'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { isBusy } from './storage-fault.ts'

/** A younger file may belong to a process that is just about to lock it. */
const SWEEP_AFTER_MS = 60_000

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
    try {
      mkdirSync(this.#dir, { recursive: true })
      this.#sweep()
      this.#held = new Database(this.#fileOf(this.id)).exec('pragma journal_mode = memory; begin exclusive')
    } catch (cause) {
      const remedy = 'See that the disk has space and that the folder can be written to.'
      throw new Refusal('storage', `Cannot write to ${this.#dir}: ${messageOf(cause)}. ${remedy}`, { cause })
    }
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
      // To take a live process for dead would have its work done twice, so one that cannot be probed counts as live.
      if (isBusy(error) || existsSync(file)) return true
    } finally {
      probe?.close()
    }
    remove(file)
    return false
  }

  release(): void {
    this.#held?.close()
    this.#held = undefined
    remove(this.#fileOf(this.id))
  }

  /** Nobody else asks after a process that was killed while it owned no run. */
  #sweep(): void {
    for (const name of readdirSync(this.#dir)) {
      const madeAt = statSync(join(this.#dir, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
      if (Date.now() - madeAt > SWEEP_AFTER_MS) this.isAlive(basename(name, '.lock'))
    }
  }

  #fileOf(id: string): string {
    return join(this.#dir, `${id}.lock`)
  }
}

function remove(file: string): void {
  try {
    rmSync(file, { force: true })
  } catch {
    // On a disk that has turned read-only it stays, and unlocked it means the same.
  }
}
