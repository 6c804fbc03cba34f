import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { messageOf } from '../../agents/domain/refusal.ts'
import { foldChunks, type WireCursor, type WireFilter, type WireScope } from '../../agents/domain/wire.ts'
import { api } from '../api.ts'
import { coalesce } from '../run/keep-listening.ts'

const PAGE = 1000
const ROWS_FROM_START = 20_000
const ROWS_FROM_END = 500
const PAUSE_MS = 100

export interface FeedSource {
  scope: WireScope
  filter: WireFilter
  /** Start with the latest envelopes, as suits a log without end. */
  fromEnd: boolean
}

export interface Envelopes {
  /** Oldest first, with chunks folded. */
  rows: EnvelopeRow[]
  searching: boolean
  /** Where there may be rows that have not been asked for. */
  more?: 'earlier' | 'later'
  error?: string
}

/** The envelopes that a filter lets through, read page by page and kept up to date from the last one on. */
export class EnvelopeFeed {
  readonly #source: FeedSource
  readonly #tell: (envelopes: Envelopes) => void
  #rows: EnvelopeRow[] = []
  #wanted: number
  #ahead: WireCursor | undefined
  /** Undefined once there is nothing earlier. */
  #behind: WireCursor | undefined
  #searching = false
  #stopped = false

  constructor(source: FeedSource, tell: (envelopes: Envelopes) => void) {
    this.#source = source
    this.#tell = tell
    this.#wanted = source.fromEnd ? ROWS_FROM_END : ROWS_FROM_START
  }

  readonly refresh = coalesce(async () => {
    await this.#read().catch((error) => this.#publish({ searching: false, error: messageOf(error) }))
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS))
  })

  readonly loadMore = (): void => {
    this.#wanted = this.#rows.length + (this.#source.fromEnd ? ROWS_FROM_END : ROWS_FROM_START)
    this.refresh()
  }

  stop(): void {
    this.#stopped = true
  }

  async #read(): Promise<void> {
    const { scope, filter, fromEnd } = this.#source
    // Left open under steady traffic, the list would grow for ever, so it starts again from the end.
    if (fromEnd && (!this.#ahead || this.#rows.length > this.#wanted + ROWS_FROM_START)) {
      const seq = await api.wire.newestSeq()
      this.#rows = []
      this.#ahead = { seq }
      this.#behind = { seq: seq + 1 }
    }
    while (this.#behind && this.#rows.length < this.#wanted && !this.#stopped) {
      const limit = Math.min(PAGE, this.#wanted - this.#rows.length)
      const page = await api.wire.page({ scope, filter, cursor: this.#behind, backward: true, limit })
      this.#behind = page.done ? undefined : page.cursor
      this.#join(page.content, this.#rows)
    }
    const awaited = this.#rows.filter(({ kind, outcome }) => kind === 'request' && !outcome?.ended).slice(-PAGE)
    let done = false
    while (!done && (fromEnd || this.#rows.length < this.#wanted) && !this.#stopped) {
      const page = await api.wire.page({ scope, filter, cursor: this.#ahead, limit: PAGE })
      this.#ahead = page.cursor
      done = page.done
      this.#join(this.#rows, page.content, !done)
    }
    if (this.#stopped) return
    await this.#updateOutcomes(awaited)
    this.#publish({ searching: false, more: this.#behind ? 'earlier' : done ? undefined : 'later' })
  }

  #join(earlier: EnvelopeRow[], later: EnvelopeRow[], publish = true): void {
    // Most pages of a search for something rare are empty, and are not worth drawing.
    if (this.#searching && earlier.length + later.length === this.#rows.length) return
    this.#rows = foldChunks([...earlier, ...later], !this.#source.filter.text)
    if (publish) this.#publish({ searching: true })
  }

  /** Asked for by itself, since the filter may keep out the replies. */
  async #updateOutcomes(requests: EnvelopeRow[]): Promise<void> {
    if (requests.length === 0) return
    const rows = await api.wire.rows({ seqs: requests.map(({ seq }) => seq) })
    const outcomes = new Map(rows.map(({ seq, outcome }) => [seq, outcome]))
    this.#rows = this.#rows.map((row) => (outcomes.has(row.seq) ? { ...row, outcome: outcomes.get(row.seq) } : row))
  }

  #publish(status: Omit<Envelopes, 'rows'>): void {
    this.#searching = status.searching
    if (!this.#stopped) this.#tell({ rows: this.#rows, ...status })
  }
}
