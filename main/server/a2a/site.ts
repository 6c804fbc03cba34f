import type { IncomingHttpHeaders } from 'node:http'
import { isIPv6 } from 'node:net'
import type { JsonObject } from '../../../agents/domain/a2a.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import type { Dialect } from '../../../agents/domain/remote.ts'
import type { Caller } from '../../../agents/domain/serving.ts'
import { entryOf } from '../../../agents/domain/team.ts'
import type { LoadedTeam } from '../../../agents/domain/team-file.ts'
import { isExposed } from '../../../agents/serving/reception.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { abilitiesOf } from './abilities.ts'
import { CardSigner } from './card-signer.ts'
import { card03, currentCard, earlyCard } from './cards.ts'
import { HttpFault } from './faults.ts'

/** A broken file is parsed again at most this often, however many requests come. */
const RETRY_MS = 250

export interface SiteOptions {
  /** The team file. */
  path: string
  /** The address to put on cards, where a proxy stands in front. */
  publicUrl?: string
  /** Requests with no token count as the caller "anonymous". */
  anonymous?: boolean
}

/** One served team, as every binding sees it. */
export class Site {
  readonly workbench: Workbench
  readonly options: SiteOptions
  readonly signer: CardSigner
  grpcPort: number | undefined
  /** When the team was last seen to change. */
  changedAt = new Date()
  #loaded: LoadedTeam
  #retryAt = 0

  constructor(workbench: Workbench, options: SiteOptions) {
    this.workbench = workbench
    this.options = options
    this.#loaded = workbench.teams.load(options.path)
    this.signer = new CardSigner(workbench.dataDir)
  }

  /** As its file is now or, while that is broken or lacks consent, as it last was. */
  team(): LoadedTeam {
    if (performance.now() < this.#retryAt) return this.#loaded
    try {
      const loaded = this.workbench.teams.load(this.options.path)
      if (loaded !== this.#loaded) this.changedAt = new Date()
      this.#loaded = loaded
      this.#retryAt = 0
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      if (this.#retryAt === 0) console.error(`Still serving the team as it was. ${error.message}`)
      this.#retryAt = performance.now() + RETRY_MS
    }
    return this.#loaded
  }

  /** The agent that is named, or the entry. One that is not exposed looks absent. */
  find(named: string | undefined): { loaded: LoadedTeam; agent: string } {
    const loaded = this.team()
    const agent = named ?? entryOf(loaded.team) ?? ''
    if (isExposed(loaded.team, agent)) return { loaded, agent }
    throw new HttpFault(404, `${named ? `No agent "${named.slice(0, 80)}"` : 'No entry agent'} is served here.`)
  }

  identify(headers: IncomingHttpHeaders): Caller {
    const [token] = tokensIn(headers)
    const { callers } = this.workbench
    return token === undefined && this.options.anonymous ? callers.anonymous() : callers.authenticate(token)
  }

  /** `host` is the name by which the reader reached this server. */
  async card(named: string | undefined, dialect: Dialect, host: string, caller?: Caller): Promise<JsonObject> {
    const { loaded, agent } = this.find(named)
    const base = this.options.publicUrl ?? new URL(`http://${host}`).origin
    const facts = {
      ...abilitiesOf(loaded.team, agent),
      id: agent,
      base,
      grpcAddress: this.grpcPort === undefined ? undefined : addressOf(new URL(base).hostname, this.grpcPort),
      needsToken: !this.options.anonymous,
      caller,
    }
    if (dialect === '1.0') return this.signer.sign(currentCard(facts), base)
    return dialect === '0.3' ? card03(facts) : earlyCard(facts)
  }
}

export function addressOf(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`
}

export function tokensIn(headers: IncomingHttpHeaders): string[] {
  const bearer = headers.authorization?.replace(/^Bearer\s+/i, '')
  return [headers['x-api-key'], bearer].flatMap((token) => token || [])
}
