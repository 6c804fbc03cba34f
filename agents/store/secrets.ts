import { VENDORS } from '../domain/model-spec.ts'
import { TAVILY } from '../domain/tool-spec.ts'
import type { Store } from './store.ts'

/** The operating system's keychain, as far as it is needed. */
export interface Keychain {
  encrypt(text: string): Buffer
  decrypt(sealed: Buffer): string
}

/** Starts the address of one secret of one MCP server. A server may have several, and a command has no origin. */
export const SERVER_SLOT = 'mcp:'

const KEY_SLOT = 'key:'
const TOKEN_SLOT = 'token:'

/** Where the key of a model or a search service is kept. A plain address stands for a remote agent's token. */
export function keySlot(address: string): string {
  return KEY_SLOT + new URL(address).origin
}

function slotOf(address: string): string {
  return address.startsWith(SERVER_SLOT) || address.startsWith(KEY_SLOT)
    ? address
    : TOKEN_SLOT + new URL(address).origin
}

/** Secrets, each tied to the origin and the use that it was entered for. Without a keychain they last as long as the process. */
export class Secrets {
  readonly #store: Store
  readonly #keychain: Keychain | undefined
  readonly #env: NodeJS.ProcessEnv
  readonly #known = new Map<string, string>()

  constructor(store: Store, keychain: Keychain | undefined, env: NodeJS.ProcessEnv) {
    this.#store = store
    this.#keychain = keychain
    this.#env = env
  }

  get lasting(): boolean {
    return this.#keychain !== undefined
  }

  /** An empty key removes it. */
  set(address: string, key: string): void {
    const slot = slotOf(address)
    const secret = key.trim()
    if (!secret) {
      const remove = this.#store.sql('delete from secrets where origin = ?')
      for (const name of [this.#olderSlot(slot) ?? [], slot].flat()) {
        this.#store.write(() => remove.run(name))
        this.#known.delete(name)
      }
      return
    }
    // A process without the keychain leaves alone the key that the window has sealed.
    const sealed = this.#keychain?.encrypt(secret)
    if (sealed) this.#store.write(() => this.#store.sql('replace into secrets values (?, ?)').run(slot, sealed))
    this.#known.set(slot, secret)
  }

  /** The named environment variable if it is set, else the key entered for this address. */
  get(address: string, envName?: string): string | undefined {
    const fromEnv = envName && this.#env[envName]?.trim()
    if (fromEnv) return fromEnv
    const slot = slotOf(address)
    const own = this.#read(slot)
    if (own) return own
    const older = this.#olderSlot(slot)
    return older && this.#read(older)
  }

  /** Every secret that was entered, for whoever has to keep them out of something. */
  all(): string[] {
    for (const { origin } of this.#store.sql<{ origin: string }>('select origin from secrets').all()) this.#read(origin)
    return [...this.#known.values()]
  }

  #read(slot: string): string | undefined {
    if (!this.#known.has(slot)) this.#unseal(slot)
    return this.#known.get(slot)
  }

  /** Older databases have one secret for a whole origin. An agent gets it only where it cannot be a model's key. */
  #olderSlot(slot: string): string | undefined {
    if (slot.startsWith(SERVER_SLOT)) return undefined
    const origin = slot.slice(slot.indexOf(':') + 1)
    if (!this.#store.sql('select 1 from secrets where origin = ?').get(origin)) return undefined
    return slot.startsWith(TOKEN_SLOT) && this.#takesKeys(origin) ? undefined : origin
  }

  #takesKeys(origin: string): boolean {
    const used = this.#store.sql<{ address: string }>(
      `select value ->> 'baseUrl' as address from team_versions, json_each(team, '$.models')
       union select value ->> 'baseUrl' from team_versions, json_each(team, '$.tools')`,
    )
    const usual = [TAVILY.address, ...Object.values(VENDORS).map((vendor) => vendor.origin)]
    return [...usual, ...used.all().map(({ address }) => address)].some(
      (address) => URL.parse(address)?.origin === origin,
    )
  }

  #unseal(origin: string): void {
    if (!this.#keychain) return
    const row = this.#store.sql<{ sealed: Buffer }>('select sealed from secrets where origin = ?').get(origin)
    if (!row) return
    try {
      this.#known.set(origin, this.#keychain.decrypt(row.sealed))
    } catch {
      // Sealed under another login or on another machine: it counts as missing, and the user is asked for it again.
    }
  }
}
