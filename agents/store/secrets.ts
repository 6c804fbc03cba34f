import type { Store } from './store.ts'

/** The operating system's keychain, as far as it is needed. */
export interface Keychain {
  encrypt(text: string): Buffer
  decrypt(sealed: Buffer): string
}

/** Starts the address of one secret of one MCP server. A server may have several, and a command has no origin. */
export const SERVER_SLOT = 'mcp:'

function originOf(address: string): string {
  return address.startsWith(SERVER_SLOT) ? address : new URL(address).origin
}

/** Keys, each tied to the origin that it was entered for. Without a keychain they last as long as the process. */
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
    const origin = originOf(address)
    const secret = key.trim()
    // A process without the keychain leaves alone the key that the window has sealed.
    this.#store.write(() => {
      if (!secret) this.#store.sql('delete from secrets where origin = ?').run(origin)
      else if (this.#keychain)
        this.#store.sql('replace into secrets values (?, ?)').run(origin, this.#keychain.encrypt(secret))
    })
    if (secret) this.#known.set(origin, secret)
    else this.#known.delete(origin)
  }

  /** The named environment variable if it is set, else the key entered for this address. */
  get(address: string, envName?: string): string | undefined {
    const fromEnv = envName && this.#env[envName]?.trim()
    if (fromEnv) return fromEnv
    const origin = originOf(address)
    if (!this.#known.has(origin)) this.#unseal(origin)
    return this.#known.get(origin)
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
