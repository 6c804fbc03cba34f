import type { EnvelopeRow } from '../domain/events.ts'
import type { Store } from '../store/store.ts'
import type { IndexReader, ReplySeqs } from './index-reader.ts'

const MAX_REMEMBERED = 100_000

/** The replies among a run's entries beyond `after`, up to and with `upTo`, by request. */
interface Stretch {
  after: number
  upTo: number
  replies: Map<number, ReplySeqs>
}

/**
 * Pairs requests with their replies, which follow them in the same run. What has been read of a run is remembered, so
 * that a run of many requests is gone through once, and the journal needs no index for it.
 */
export class Replies {
  readonly #store: Store
  readonly #stretches = new Map<string, Stretch>()
  #remembered = 0

  constructor(store: Store) {
    this.#store = store
  }

  to({ seq, runId }: EnvelopeRow, newest: number, index: IndexReader | undefined): ReplySeqs | undefined {
    const indexed = index?.repliesTo(seq)
    return widest(indexed, this.#cover(runId, Math.max(seq, index?.upTo ?? 0), newest).replies.get(seq))
  }

  #cover(runId: string, after: number, upTo: number): Stretch {
    if (this.#remembered + this.#stretches.size > MAX_REMEMBERED && !this.#stretches.has(runId)) {
      this.#stretches.clear()
      this.#remembered = 0
    }
    const stretch = this.#stretches.get(runId) ?? { after, upTo: after, replies: new Map() }
    this.#stretches.set(runId, stretch)
    if (after < stretch.after) this.#read(runId, after, stretch.after, stretch)
    if (upTo > stretch.upTo) this.#read(runId, stretch.upTo, upTo, stretch)
    return stretch
  }

  #read(runId: string, after: number, upTo: number, stretch: Stretch): void {
    const found = this.#store
      .sql<ReplySeqs & { request: number }>(
        `select envelope ->> 'requestSeq' as request, min(seq) as first, max(seq) as last from journal
         where run_id = ? and seq > ? and seq <= ? and request is not null group by 1`,
      )
      .all(runId, after, upTo)
    for (const each of found) stretch.replies.set(each.request, widest(each, stretch.replies.get(each.request)) ?? each)
    this.#remembered += found.length
    stretch.after = Math.min(stretch.after, after)
    stretch.upTo = Math.max(stretch.upTo, upTo)
  }
}

function widest(a: ReplySeqs | undefined, b: ReplySeqs | undefined): ReplySeqs | undefined {
  return a && b ? { first: Math.min(a.first, b.first), last: Math.max(a.last, b.last) } : (a ?? b)
}
