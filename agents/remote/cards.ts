import type { CardReport } from '../domain/remote.ts'
import { scrub } from '../store/wiretap.ts'
import { type FoundCard, findCard, pastedAddress } from './find-card.ts'
import { listIn } from './foreign-json.ts'
import type { Http } from './http.ts'
import { type Card, readCard } from './read-card.ts'

const FIND_MS = 15_000
const KEEP_MS = 60_000
const GLANCE_MS = 2000

interface Kept {
  card: Promise<Card>
  /** The card if it comes soon after it was first asked for, so that a silent agent delays only one task. */
  glance: Promise<Card | undefined>
  until: number
}

/** Other agents' cards, each kept for a minute. A failure is not kept. */
export class Cards {
  readonly #http: Http
  readonly #kept = new Map<string, Kept>()

  constructor(http: Http) {
    this.#http = http
  }

  /** Always afresh, and with the signatures checked. */
  async inspect(address: string, token?: string): Promise<CardReport> {
    this.forget(address)
    const found = await this.#find(address, token)
    const { report } = readCard(found)
    if (listIn(found.raw.signatures).length === 0) return report
    const { checkSignatures } = await import('./card-signature.ts')
    const { signature, findings } = await checkSignatures(this.#http, found, AbortSignal.timeout(FIND_MS))
    return { ...report, signature, findings: [...findings, ...report.findings] }
  }

  get(address: string, token: string | undefined): Kept {
    const known = this.#kept.get(address)
    if (known && known.until > Date.now()) return known
    const card = this.#find(address, token).then(readCard)
    const glance = Promise.withResolvers<Card | undefined>()
    const timer = setTimeout(glance.resolve, GLANCE_MS, undefined)
    card
      .then(glance.resolve, () => {
        this.forget(address)
        glance.resolve(undefined)
      })
      .finally(() => clearTimeout(timer))
    const kept = { card, glance: glance.promise, until: Date.now() + KEEP_MS }
    this.#kept.set(address, kept)
    return kept
  }

  forget(address: string): void {
    this.#kept.delete(address)
  }

  async #find(address: string, token: string | undefined): Promise<FoundCard> {
    const found = await findCard(this.#http, pastedAddress(address), token, AbortSignal.timeout(FIND_MS))
    return { ...found, raw: scrub(found.raw, token ? [token] : []) }
  }
}
