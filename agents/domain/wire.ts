import type { Carriage, EnvelopeRow } from './events.ts'
import type { Finding } from './remote.ts'
import type { TaskState } from './task-state.ts'

export const CHUNK_METHOD = 'artifactUpdate'
export const SUMMARY_CHARS = 200
export const MAX_SEARCH_CHARS = 1000

/** One run (or a team's outside log), or all the runs of a team. */
export type WireScope = { runId: string } | { teamId: string }

/** An envelope must meet every condition that is given. */
export interface WireFilter {
  /** The traffic of the tasks that `from` sent to `to`. */
  edge?: { from: string; to: string }
  /** An agent or a caller, at either end. */
  agent?: string
  taskId?: string
  /** This request and its replies. */
  requestSeq?: number
  method?: string
  state?: TaskState
  troubled?: boolean
  /** Literal, in any case: anywhere in a body, or in a stream's joined text. */
  text?: string
}

/** Where a scan stands. It goes on beyond `seq`. */
export interface WireCursor {
  seq: number
  /** By request, the streamed text next to the cursor, so that a search finds what straddles two pages. */
  seams?: Record<string, string>
}

export interface WireQuery {
  scope: WireScope
  filter?: WireFilter
  /** Omitted: from the first envelope, or going backward from the last. */
  cursor?: WireCursor
  backward?: boolean
  /** Going forward, the last `seq` to look at. */
  upTo?: number
}

/** A page ends when it is full or its time is up, so one that is not `done` may be short, or even empty. */
export interface WirePage<Content> {
  content: Content
  cursor: WireCursor
  done: boolean
}

export interface EnvelopeDetail {
  row: EnvelopeRow
  /** JSON text. What was not JSON on the wire is one JSON string. */
  body: string
  carriage?: Carriage
  findings: Finding[]
  /** Of a reply or an event. */
  request?: EnvelopeRow
}

export function isChunk({ kind, method }: Pick<EnvelopeRow, 'kind' | 'method'>): boolean {
  return kind === 'event' && method === CHUNK_METHOD
}

/** The source of a regular expression that matches this text as it stands. */
export const literalPattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')

export const lastSeqOf = (row: EnvelopeRow) => row.fold?.lastSeq ?? row.seq

/**
 * Folds each unbroken run of one stream's chunks into a row, whatever other streams come between. Rows are oldest first,
 * and may be folds already: pages are joined by folding them again. `joinText` is false where summaries are excerpts.
 */
export function foldChunks(rows: readonly EnvelopeRow[], joinText = true): EnvelopeRow[] {
  const folded: EnvelopeRow[] = []
  const openFolds = new Map<number | undefined, number>()
  for (const row of rows) {
    const index = openFolds.get(row.requestSeq) ?? -1
    const fold = index < 0 ? undefined : folded[index]
    if (fold && isChunk(row)) {
      folded[index] = extend(fold, row, joinText)
      continue
    }
    if (isChunk(row) && row.requestSeq !== undefined) openFolds.set(row.requestSeq, folded.length)
    else openFolds.delete(row.requestSeq)
    folded.push(row)
  }
  return folded
}

function extend(fold: EnvelopeRow, next: EnvelopeRow, joinText: boolean): EnvelopeRow {
  const full = !joinText || fold.summary.length >= SUMMARY_CHARS
  return {
    ...fold,
    summary: full ? fold.summary : (fold.summary + next.summary).slice(0, SUMMARY_CHARS),
    sizeBytes: fold.sizeBytes + next.sizeBytes,
    trouble: fold.trouble === 'error' ? 'error' : (next.trouble ?? fold.trouble),
    fold: { count: (fold.fold?.count ?? 1) + (next.fold?.count ?? 1), lastSeq: lastSeqOf(next) },
  }
}
