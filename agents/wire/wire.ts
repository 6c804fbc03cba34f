import type { EnvelopeRow, Outcome } from '../domain/events.ts'
import { Refusal } from '../domain/refusal.ts'
import { hasEnded, isPaused } from '../domain/task-state.ts'
import {
  type EnvelopeDetail,
  foldChunks,
  isChunk,
  type WireFilter,
  type WirePage,
  type WireQuery,
} from '../domain/wire.ts'
import { Files } from '../store/files.ts'
import type { Store } from '../store/store.ts'
import { chunkText, entryColumns, type StoredEntry, toEntry, toRow, type WireEntry } from './entry.ts'
import type { IndexReader, ReplySeqs } from './index-reader.ts'
import { Replies } from './replies.ts'
import { newestSeq, scanWire } from './scan.ts'
import type { WireIndex } from './wire-index.ts'

/** How long one page may keep the process from its other work. */
const budgetMs = 10
const PAGE_CHARS = 2 ** 20

/** Reads the journal's envelopes. */
export class Wire {
  readonly #store: Store
  readonly #files: Files
  readonly #replies: Replies
  readonly #index: WireIndex | undefined

  constructor(store: Store, index?: WireIndex) {
    this.#index = index
    this.#replies = new Replies(store)
    this.#store = store
    this.#files = new Files(store)
  }

  /** A run's envelopes one by one, oldest first, however long that takes. */
  list({ runId, after = 0, limit, ...filter }: WireFilter & { runId: string; after?: number; limit: number }) {
    const rows: EnvelopeRow[] = []
    const take = (entry: WireEntry) => rows.push(toRow(entry)) < limit
    scanWire(this.#store, { scope: { runId }, filter, cursor: { seq: after } }, { budgetMs: Infinity, take })
    return rows
  }

  /** At most `limit` rows, oldest first in either direction. Chunks are folded, unless `unfolded`. */
  page(query: WireQuery & { limit: number; unfolded?: boolean }): WirePage<EnvelopeRow[]> {
    return this.#indexed((index) => {
      const rows: EnvelopeRow[] = []
      const streaming = new Set<number | undefined>()
      const pair = this.#pairing(index)
      let shown = 0
      const take = (entry: WireEntry, excerpt?: string) => {
        rows.push(pair(toRow(entry, excerpt)))
        const { requestSeq } = entry.head
        const folds = !query.unfolded && isChunk(entry.head) && requestSeq !== undefined
        if (!folds || !streaming.has(requestSeq)) shown += 1
        if (folds) streaming.add(requestSeq)
        else streaming.delete(requestSeq)
        return shown < query.limit
      }
      const reached = scanWire(this.#store, query, { budgetMs, index, take })
      if (query.backward) rows.reverse()
      return { ...reached, content: query.unfolded ? rows : foldChunks(rows, !query.filter?.text) }
    })
  }

  /** JSON Lines. */
  lines(query: WireQuery): WirePage<string> {
    return this.#concatenate(query, true, ({ seq, at, head: { from, to }, taskId, carriage, body }) => {
      const head = JSON.stringify({ seq, at: new Date(at).toISOString(), from, to, taskId }).slice(0, -1)
      return `${head},"body":${this.#files.unfold(body ?? 'null')}${carriage ? `,"carriage":${carriage}` : ''}}\n`
    })
  }

  /** The joined text of the chunks. */
  streamedText(query: WireQuery): WirePage<string> {
    return this.#concatenate(query, false, (entry) => (isChunk(entry.head) ? chunkText(entry) : ''))
  }

  /** The end of the journal, from which one scan can go backward and another forward. */
  newestSeq(): number {
    this.#store.flush()
    return newestSeq(this.#store)
  }

  /** When the run's envelopes and transcripts were pruned, if they were. */
  prunedAt(runId: string): number | null {
    return (
      this.#store.sql<{ at: number | null }>('select pruned_at as at from runs where id = ?').get(runId)?.at ?? null
    )
  }

  body(seq: number): string {
    return this.#files.unfold(this.#entry(seq, true).body ?? 'null')
  }

  detail(seq: number): EnvelopeDetail {
    const entry = this.#entry(seq, true)
    const { fact, head, carriage, body } = entry
    const request = head.requestSeq === undefined ? undefined : this.#find(head.requestSeq, false)
    return {
      row: this.#indexed((index) => this.#pairing(index)(toRow(entry))),
      body: this.#files.unfold(body ?? 'null'),
      carriage: carriage ? JSON.parse(carriage) : undefined,
      findings: (fact.type === 'wire' && fact.findings) || [],
      request: request && toRow(request),
    }
  }

  /** These envelopes as they stand now, which for a request includes what has come back. */
  rows(seqs: readonly number[]): EnvelopeRow[] {
    return this.#indexed((index) => seqs.map((seq) => toRow(this.#entry(seq, false))).map(this.#pairing(index)))
  }

  #concatenate(query: WireQuery, withBodies: boolean, spell: (entry: WireEntry) => string): WirePage<string> {
    let content = ''
    const take = (entry: WireEntry) => {
      content += spell(entry)
      return content.length < PAGE_CHARS
    }
    const reached = scanWire(this.#store, query, { budgetMs, withBodies, take })
    return { ...reached, content }
  }

  #indexed<Result>(look: (index?: IndexReader) => Result): Result {
    return this.#index ? this.#index.read(look) : look()
  }

  /** Gives requests their outcomes. */
  #pairing(index: IndexReader | undefined): (row: EnvelopeRow) => EnvelopeRow {
    const newest = this.newestSeq()
    return (row) =>
      row.kind === 'request' ? { ...row, outcome: this.#outcome(row, this.#replies.to(row, newest, index)) } : row
  }

  #outcome(request: EnvelopeRow, replies: ReplySeqs | undefined): Outcome | undefined {
    const [first, last] = replies ? [this.#find(replies.first, false), this.#find(replies.last, false)] : []
    if (!first || !last) return undefined
    const { kind, method, state, trouble } = toRow(last, '')
    // A subscription opens with the task as it is, and stays open though that is paused.
    const closes = state !== undefined && (hasEnded(state) || (isPaused(state) && method !== 'task'))
    const ended = closes || kind === 'reply' || method === 'message' || method === 'error'
    const times = { firstMs: first.at - request.at, lastMs: last.at - request.at }
    return { firstSeq: first.seq, lastSeq: last.seq, ...times, ended, state, trouble }
  }

  #entry(seq: number, withBody: boolean): WireEntry {
    const entry = this.#find(seq, withBody)
    if (!entry) throw new Refusal('not-found', `There is no envelope ${seq}.`)
    return entry
  }

  #find(seq: number, withBody: boolean): WireEntry | undefined {
    const stored = this.#store
      .sql<StoredEntry>(`select ${entryColumns(withBody)} from journal where seq = ? and envelope is not null`)
      .get(seq)
    return stored && toEntry(stored)
  }
}
