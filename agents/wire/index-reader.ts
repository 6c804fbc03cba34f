import type Database from 'better-sqlite3'
import type { WireQuery } from '../domain/wire.ts'
import { matchOf } from './terms.ts'

/** Envelopes in one shortlist, which bounds the time that it takes to read them. */
const SHORTLIST = 1000
/** Letters in so many trigrams or pieces are soon found by a scan. */
const COMMON = { trigrams: 200, pieces: 5000 }

/**
 * A piece is a request and its replies, or as many of them as were indexed at one go. It begins with enough of the
 * chunks before it for any match in a stream to lie wholly within one piece. `terms` has a row for each, under `last`.
 */
export const INDEX_SCHEMA = `
  create table if not exists reach (seq integer not null, mark text not null) strict;
  create table if not exists pieces (last integer primary key, first integer not null, stream integer not null, seqs text not null) strict;
  create index if not exists pieces_by_stream on pieces (stream);
  create virtual table if not exists terms
    using fts5 (text, content = '', columnsize = 0, detail = none, tokenize = 'trigram case_sensitive 1');`

/** Tells an entry from one that has its `seq` in another database, or after a power cut. */
export const MARK = `select at || ' ' || run_id || ' ' || task_id as mark from journal where seq = ?`

interface Reach {
  seq: number
  mark: string
}

export const reachOf = (db: Database.Database) => db.prepare<[], Reach>('select * from reach').get()

export interface ReplySeqs {
  first: number
  last: number
}

interface Piece {
  first: number
  last: number
  stream: number
  seqs: string
}

/** The only envelopes from `stop` up to the cursor that can be wanted. */
interface Shortlist {
  seqs: number[]
  stop: number
  /** Whether the envelope before this one in its stream is listed too. */
  goesOn(stream: number, seq: number): boolean
}

/** One look at the index, as it stood at one moment. */
export class IndexReader {
  /** The last `seq` that it covers. */
  readonly upTo: number
  readonly #db: Database.Database
  readonly #replies: Database.Statement<[number], ReplySeqs>

  constructor(db: Database.Database, upTo: number) {
    this.#db = db
    this.upTo = upTo
    this.#replies = db.prepare(
      `select min(value) as first, max(value) as last from pieces, json_each(seqs)
       where stream = ? and value != stream group by stream`,
    )
  }

  repliesTo(requestSeq: number): ReplySeqs | undefined {
    return this.#replies.get(requestSeq)
  }

  /** Going backward from `cursor`. `begun` are the streams in which a search is under way, and which are read on. */
  shortlist(query: WireQuery, cursor: number, begun: Iterable<string>): Shortlist {
    const latest = this.#db.prepare<[number, number], Piece>(
      'select * from pieces where stream = ? and first < ? order by last desc limit 1',
    )
    const matching = this.#db.prepare<[string, number], Piece>(
      `select pieces.* from terms cross join pieces on last = terms.rowid
       where terms match ? and first < ? order by terms.rowid desc`,
    )
    const pieces = new Map<number, Piece[]>()
    const seqs: number[] = []
    const add = (piece: Piece) => {
      pieces.set(piece.stream, [piece, ...(pieces.get(piece.stream) ?? [])])
      for (const seq of JSON.parse(piece.seqs)) if (seq < cursor) seqs.push(seq)
    }
    let stop = 0
    for (const piece of matching.iterate(this.#match(query), cursor)) {
      if (seqs.length >= SHORTLIST && piece.last + 1 < cursor) {
        stop = piece.last + 1
        break
      }
      add(piece)
    }
    for (const stream of begun) for (const piece of latest.all(Number(stream), cursor)) add(piece)
    const goesOn = (stream: number, seq: number) =>
      pieces.get(stream)?.some(({ first, last }) => first < seq && seq <= last) ?? false
    return { seqs, stop, goesOn }
  }

  /** Going forward from `cursor`: where the first piece that may be wanted begins, if there is one. */
  nextStart(query: WireQuery, cursor: number): number | undefined {
    const start = this.#db.prepare<[string, number], number | null>(
      'select min(first) from terms cross join pieces on last = terms.rowid where terms match ? and last > ?',
    )
    return start.pluck().get(this.#match(query), cursor) ?? undefined
  }

  #match(query: WireQuery): string {
    return matchOf(query, (letters) => this.#trigramsFrom(letters))
  }

  #trigramsFrom(letters: string): string[] | undefined {
    this.#db.exec('create virtual table if not exists temp.vocabulary using fts5vocab (main, terms, row)')
    const found = this.#db.prepare<[string, string], { term: string; doc: number }>(
      'select term, doc from vocabulary where term >= ? and term <= ?',
    )
    const trigrams: string[] = []
    let pieces = 0
    for (const { term, doc } of found.iterate(letters, `${letters}\u{10ffff}\u{10ffff}`)) {
      pieces += doc
      if (trigrams.push(term) > COMMON.trigrams || pieces > COMMON.pieces) return undefined
    }
    return trigrams
  }
}
