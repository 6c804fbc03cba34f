import { refuseKeysIn } from '../domain/known-keys.ts'
import type { Price } from '../domain/model-spec.ts'
import type { Override } from '../domain/prices.ts'
import type { Settings } from '../domain/reports.ts'
import { DEFAULT_PORT } from '../domain/serving.ts'
import type { Store } from './store.ts'

const DEFAULTS: Settings = {
  defaultModel: null,
  traces: null,
  savedAgents: [],
  monthlyCapNano: 50e9,
  serving: { port: DEFAULT_PORT, allowOrigins: [] },
}

/** The data folder's settings. They are read afresh each time, since another process may have changed them. */
export class SettingsTable {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  get(): Settings {
    const rows = this.#store
      .sql<{ key: string; value: string }>(`select key, value from settings where key not glob 'price:*'`)
      .all()
    return { ...DEFAULTS, ...Object.fromEntries(rows.map(({ key, value }) => [key, JSON.parse(value)])) }
  }

  one<Key extends keyof Settings>(key: Key): Settings[Key] {
    return this.#read(key) ?? DEFAULTS[key]
  }

  set(change: Partial<Settings>): Settings {
    refuseKeysIn(JSON.stringify(change.savedAgents ?? []), 'the agent')
    this.#store.write(() => {
      for (const [key, value] of Object.entries(change)) {
        if (value !== undefined) this.#store.sql('replace into settings values (?, ?)').run(key, JSON.stringify(value))
      }
    })
    return this.get()
  }

  /** The user's own price for a model. Each has a row, so that a call reads only its own. */
  override(model: string): Price | undefined {
    return this.#read(`price:${model}`)
  }

  overrides(): Override[] {
    return this.#store
      .sql<{ key: string; value: string }>(`select key, value from settings where key glob 'price:*' order by key`)
      .all()
      .map(({ key, value }) => ({ model: key.slice('price:'.length), price: JSON.parse(value) }))
  }

  setOverride(model: string, price: Price | undefined): void {
    this.#store.write(() => {
      if (price) this.#store.sql('replace into settings values (?, ?)').run(`price:${model}`, JSON.stringify(price))
      else this.#store.sql('delete from settings where key = ?').run(`price:${model}`)
    })
  }

  #read<Value>(key: string): Value | undefined {
    const row = this.#store.sql<{ value: string }>('select value from settings where key = ?').get(key)
    return row && JSON.parse(row.value)
  }
}
