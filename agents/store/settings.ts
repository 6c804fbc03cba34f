import type { Settings } from '../domain/reports.ts'
import type { Store } from './store.ts'

const DEFAULTS: Settings = {
  defaultModel: null,
  traces: null,
  savedAgents: [],
  monthlyCapNano: 50e9,
  serving: { port: 4280, allowOrigins: [] },
}

/** The data folder's settings. They are read afresh each time, since another process may have changed them. */
export class SettingsTable {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  get(): Settings {
    const rows = this.#store.sql<{ key: string; value: string }>('select key, value from settings').all()
    return { ...DEFAULTS, ...Object.fromEntries(rows.map(({ key, value }) => [key, JSON.parse(value)])) }
  }

  set(change: Partial<Settings>): Settings {
    this.#store.write(() => {
      for (const [key, value] of Object.entries(change)) {
        if (value !== undefined) this.#store.sql('replace into settings values (?, ?)').run(key, JSON.stringify(value))
      }
    })
    return this.get()
  }
}
