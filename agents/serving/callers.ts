import { hash, randomBytes } from 'node:crypto'
import { Refusal } from '../domain/refusal.ts'
import { type Caller, type CallerTerms, type CallerView, DEFAULT_TERMS, principalOf } from '../domain/serving.ts'
import type { Ledger } from '../ledger/ledger.ts'
import type { Store } from '../store/store.ts'

const MAX_IN_FLIGHT = 256
/** The bodies of one caller's open requests, and the replies that it has not read. */
const MAX_LOAD_BYTES = 256 * 2 ** 20
const ANONYMOUS = 'anonymous'
const STDIO = 'mcp-stdio'

const SELECT = `select name, agents, rate, daily_budget_nano as dailyBudgetNano, admin, created_at as createdAt,
  revoked_at as revokedAt from callers`

/** Sets how many bytes one request holds, or refuses them. 0 gives them back. */
export type Load = (sizeBytes: number) => void

type Stored = Omit<CallerView, 'spentTodayNano'>
type Row = Omit<Stored, 'agents' | 'admin'> & { agents: string; admin: number }

/** A token has 256 random bits, so a plain hash is as hard to undo as a slow one. */
const hashOf = (token: string) => hash('sha256', token, 'base64url')

/** Who may call from outside, and on what terms. It is read for each request, so a revocation takes effect at once. */
export class Callers {
  readonly #store: Store
  readonly #ledger: Ledger
  readonly #traffic = new Map<string, { inFlight: number; allowance: number; at: number }>()
  readonly #loadBytes = new Map<string, number>()

  constructor(store: Store, ledger: Ledger) {
    this.#store = store
    this.#ledger = ledger
  }

  /** Returns the token, which is not kept. A revoked name may be added again, and then has its old tasks back. */
  add(name: string, terms: Partial<CallerTerms> = {}): string {
    if (!/^[\p{L}\p{N}][\p{L}\p{N} ._@-]{0,59}$/u.test(name)) {
      throw new Refusal('bad-input', `A caller's name has up to 60 letters, digits, spaces and "._@-".`)
    }
    const token = `sb_${randomBytes(32).toString('base64url')}`
    this.#store.write(() => {
      if (this.find(name))
        throw new Refusal('conflict', `There is a caller "${name}" already. Revoke it first, or choose another name.`)
      this.#insert(name, hashOf(token), terms)
    })
    return token
  }

  change(name: string, terms: Partial<CallerTerms>): void {
    this.#store.write(() => {
      const update = 'update callers set agents = ?, rate = ?, daily_budget_nano = ?, admin = ? where name = ?'
      this.#store.sql(update).run(columnsOf(this.#get(name), terms), name)
    })
  }

  revoke(name: string): void {
    const update = this.#store.sql('update callers set token_hash = null, revoked_at = ? where name = ?')
    this.#store.write(() => update.run(Date.now(), this.#get(name).name))
  }

  list(): CallerView[] {
    return this.#select('true order by created_at').map((caller) => ({
      ...caller,
      spentTodayNano: this.#ledger.spentToday(principalOf(caller.name)),
    }))
  }

  /** Undefined if there is no such caller, or it has been revoked. */
  find(name: string): Caller | undefined {
    return this.#select('name = ? and revoked_at is null', name)[0]
  }

  authenticate(token: string | undefined): Caller {
    const [caller] = token ? this.#select('token_hash = ?', hashOf(token)) : []
    if (caller) return caller
    const remedy = 'Send a token from the owner of this server as "Authorization: Bearer TOKEN" or "x-api-key: TOKEN".'
    throw new Refusal('unauthenticated', token ? 'This token is unknown, or has been revoked.' : remedy)
  }

  /** The caller that requests without a token count as, where the owner lets them in. It has terms like any other. */
  anonymous(): Caller {
    return this.#tokenless(ANONYMOUS, 'Requests without a token are no longer accepted.')
  }

  /** The caller that an MCP client counts as when it starts Switchboard itself and gives no token. */
  stdio(): Caller {
    const remedy = 'Make a token with "switchboard token add NAME", and put it in SWITCHBOARD_TOKEN.'
    return this.#tokenless(STDIO, `The caller "${STDIO}" has been revoked. ${remedy}`)
  }

  /** Counts a request against the caller's limits. Call the result when the request is over. */
  admit({ name, rate }: Caller): () => void {
    const now = performance.now()
    const traffic = this.#traffic.get(name) ?? { inFlight: 0, allowance: Number.POSITIVE_INFINITY, at: now }
    this.#traffic.set(name, traffic)
    if (traffic.inFlight >= MAX_IN_FLIGHT) {
      throw new Refusal('too-many', `This caller has ${MAX_IN_FLIGHT} requests open already. Wait for one to end.`)
    }
    if ((this.#loadBytes.get(name) ?? 0) > MAX_LOAD_BYTES) throw overloaded()
    if (rate !== null) {
      traffic.allowance = Math.min(Math.max(1, rate), traffic.allowance + ((now - traffic.at) / 1000) * rate)
      traffic.at = now
      if (traffic.allowance < 1) throw new Refusal('too-many', `This caller may make ${rate} requests a second.`)
      traffic.allowance -= 1
    }
    traffic.inFlight += 1
    return () => {
      traffic.inFlight -= 1
    }
  }

  /** A reply is owed, so it is never refused: it counts against the requests after it. */
  load({ name }: Caller, of: 'request' | 'reply' = 'request'): Load {
    let ownBytes = 0
    return (sizeBytes) => {
      const totalBytes = (this.#loadBytes.get(name) ?? 0) - ownBytes + sizeBytes
      if (of === 'request' && sizeBytes > ownBytes && totalBytes > MAX_LOAD_BYTES) throw overloaded()
      this.#loadBytes.set(name, totalBytes)
      ownBytes = sizeBytes
    }
  }

  #tokenless(name: string, ifRevoked: string): Caller {
    const read = () => this.#select('name = ?', name)[0]
    if (!read()) this.#store.write(() => read() ?? this.#insert(name, null, {}))
    const caller = this.find(name)
    if (!caller) throw new Refusal('unauthenticated', ifRevoked)
    return caller
  }

  #get(name: string): Caller {
    const caller = this.find(name)
    if (!caller) throw new Refusal('not-found', `There is no caller "${name}", or it has been revoked.`)
    return caller
  }

  #insert(name: string, tokenHash: string | null, terms: Partial<CallerTerms>): void {
    this.#store
      .sql(
        'replace into callers (name, token_hash, agents, rate, daily_budget_nano, admin, created_at) values (?, ?, ?, ?, ?, ?, ?)',
      )
      .run(name, tokenHash, columnsOf(DEFAULT_TERMS, terms), Date.now())
  }

  #select(condition: string, ...values: string[]): Stored[] {
    const rows = this.#store.sql<Row>(`${SELECT} where ${condition}`).all(...values)
    return rows.map((row) => ({ ...row, agents: JSON.parse(row.agents), admin: row.admin === 1 }))
  }
}

function overloaded(): Refusal {
  const limit = `${MAX_LOAD_BYTES / 2 ** 20} MiB`
  return new Refusal('too-many', `This caller's open requests and unread replies may hold ${limit}. Let some end.`)
}

function columnsOf(base: CallerTerms, change: Partial<CallerTerms>) {
  const { agents = base.agents, rate = base.rate, dailyBudgetNano = base.dailyBudgetNano, admin = base.admin } = change
  return [JSON.stringify(agents), rate, dailyBudgetNano, Number(admin)]
}
