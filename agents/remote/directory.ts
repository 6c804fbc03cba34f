import type { DirectoryEntry } from '../domain/remote.ts'
import type { Store } from '../store/store.ts'
import { pastedAddress } from './find-card.ts'

/** The outside agents that the user has saved. */
export class Directory {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  list(): DirectoryEntry[] {
    const rows = this.#store.sql<{ entry: string }>('select entry from directory').all()
    return rows.map(({ entry }): DirectoryEntry => JSON.parse(entry)).sort((a, b) => a.name.localeCompare(b.name))
  }

  /** The address is kept in the form that a team file takes. */
  save(entry: DirectoryEntry): void {
    const address = pastedAddress(entry.url).href
    const url = /^https?:\/\//.test(entry.url.trim()) ? entry.url.trim() : address
    const sql = this.#store.sql('insert or replace into directory values (?, ?)')
    this.#store.write(() => sql.run(address, JSON.stringify({ ...entry, url })))
  }

  remove(url: string): void {
    this.#store.write(() => this.#store.sql('delete from directory where url = ?').run(pastedAddress(url).href))
  }
}
