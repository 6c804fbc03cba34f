import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { isChunk, MAX_SEARCH_CHARS } from '../domain/wire.ts'
import { chunkText, entryColumns, type StoredEntry, streamOf, toEntry, toRow, type WireEntry } from './entry.ts'
import { INDEX_SCHEMA, MARK, reachOf } from './index-reader.ts'
import { edgeValue, facetTerm, indexedText } from './terms.ts'

const BATCH_ENVELOPES = 8000
const BATCH_BYTES = 16e6
/** Or each piece of an endless stream without text would list all of it. */
const MAX_OVERLAP = 4 * MAX_SEARCH_CHARS

/** Brings the index at `indexPath` up to the end of the journal, a batch at a time. Several may do so at once. */
export function indexWire(databasePath: string, indexPath: string, batchEnvelopes = BATCH_ENVELOPES): void {
  mkdirSync(dirname(indexPath), { recursive: true, mode: 0o700 })
  const journal = new Database(databasePath, { readonly: true })
  const index = new Database(indexPath)
  try {
    index.exec(`pragma journal_mode = wal; pragma synchronous = normal; begin immediate; ${INDEX_SCHEMA} commit`)
    const writer = new IndexWriter(journal, index)
    const addBatch = index.transaction(journal.transaction(() => writer.addBatch(batchEnvelopes)))
    while (addBatch.immediate());
  } finally {
    index.close()
    journal.close()
  }
}

class IndexWriter {
  readonly #index: Database.Database
  readonly #sql

  constructor(journal: Database.Database, index: Database.Database) {
    const envelopes = `select ${entryColumns(true)} from journal where envelope is not null`
    this.#index = index
    this.#sql = {
      after: journal.prepare<[number], StoredEntry>(`${envelopes} and seq > ? order by seq`),
      among: journal.prepare<[string], StoredEntry>(
        `${envelopes} and seq in (select value from json_each(?)) order by seq desc`,
      ),
      mark: journal.prepare(MARK).pluck(),
      team: journal.prepare('select team_id from runs where id = ?').pluck(),
      edges: journal.prepare<[string], { sender: string; agent: string }>(
        'select value as sender, agent from tasks, json_each(senders) where tasks.id = ?',
      ),
      previous: index.prepare<[number], string>('select seqs from pieces where stream = ? order by last desc').pluck(),
      piece: index.prepare('insert into pieces (last, first, stream, seqs) values (?, ?, ?, ?)'),
      terms: index.prepare('insert into terms (rowid, text) values (?, ?)'),
    }
  }

  /** Returns whether there may be more. */
  addBatch(size: number): boolean {
    const entries: WireEntry[] = []
    let bytes = 0
    const isFull = () => entries.length >= size || bytes >= BATCH_BYTES
    for (const stored of this.#sql.after.iterate(reachOf(this.#index)?.seq ?? 0)) {
      entries.push(toEntry(stored))
      bytes += stored.sizeBytes
      if (isFull()) break
    }
    const reached = entries.at(-1)?.seq
    if (reached === undefined) return false
    const lastOf = (own: WireEntry[]) => own.at(-1)?.seq ?? 0
    // FTS5 writes a segment whenever a rowid is lower than the one before.
    const streams = [...Map.groupBy(entries, streamOf)].sort(([, a], [, b]) => lastOf(a) - lastOf(b))
    for (const [stream, own] of streams) this.#addPiece(stream, own)
    this.#index.exec('delete from reach')
    this.#index.prepare('insert into reach values (?, ?)').run(reached, this.#sql.mark.get(reached))
    return isFull()
  }

  #addPiece(stream: number, own: WireEntry[]): void {
    const entries = [...this.#overlap(stream), ...own]
    const seqs = entries.map(({ seq }) => seq)
    const streamed = entries.map((entry) => (isChunk(entry.head) ? chunkText(entry) : '')).join('')
    const text = indexedText([streamed, ...own.map(({ body }) => body)].join('\n'))
    this.#sql.piece.run(seqs.at(-1), seqs[0], stream, JSON.stringify(seqs))
    // The spaces let the last letters begin a trigram too.
    this.#sql.terms.run(seqs.at(-1), `${this.#facetsOf(entries)}${text}  `)
  }

  /** The end of the stream's last piece, with as much streamed text as a search can span. */
  #overlap(stream: number): WireEntry[] {
    const entries: WireEntry[] = []
    let chars = 0
    for (const stored of this.#sql.among.iterate(this.#sql.previous.get(stream) ?? '[]')) {
      const entry = toEntry(stored)
      entries.push(entry)
      if (isChunk(entry.head)) chars += chunkText(entry).length
      if (chars >= MAX_SEARCH_CHARS || entries.length >= MAX_OVERLAP) break
    }
    return entries.reverse()
  }

  #facetsOf(entries: WireEntry[]): string {
    const rows = entries.map((entry) => ({ ...toRow(entry, ''), stream: streamOf(entry) }))
    const distinct = <Value>(pick: (row: (typeof rows)[number]) => Value | Value[]) => [...new Set(rows.flatMap(pick))]
    const [runIds, taskIds] = [distinct(({ runId }) => runId), distinct(({ taskId }) => taskId)]
    const facets = {
      runId: runIds,
      teamId: runIds.map((runId) => this.#sql.team.get(runId)),
      taskId: taskIds,
      requestSeq: distinct(({ stream }) => stream),
      agent: distinct(({ from, to }) => [from, to]),
      method: distinct(({ method }) => method),
      state: distinct(({ state }) => state),
      troubled: distinct(({ trouble }) => trouble !== undefined),
      edge: [
        ...distinct(({ from, to }) => [edgeValue(from, to), edgeValue(to, from)]),
        ...taskIds.flatMap((id) => this.#sql.edges.all(id)).map(({ sender, agent }) => edgeValue(sender, agent)),
      ],
    }
    const terms = Object.entries(facets).flatMap(([facet, values]) =>
      values.filter(Boolean).map((value) => facetTerm(facet as keyof typeof facets, value)),
    )
    return terms.join('')
  }
}
