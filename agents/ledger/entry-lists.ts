import type { Basis, Rates, Usage } from '../domain/cost.ts'
import type { LedgerFilter, ReceiptDetail } from '../domain/ledger-views.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Receipt } from '../domain/reports.ts'
import type { Store } from '../store/store.ts'
import type { Entry } from './entries.ts'
import { matchingEntries } from './postings.ts'
import type { Sums } from './sums.ts'
import type { Transcripts } from './transcripts.ts'

const IDS_AT_ONCE = 2000

/** An entry as it is on record. What its kind does not have is null. */
export interface StoredEntry extends Omit<Receipt, 'kind' | 'costNano' | 'basis' | 'model' | 'priceSource'> {
  kind: Entry['kind']
  day: string
  teamId: string
  caller: string
  amountNano: number
  model: string | null
  basis: Basis | null
  priceSource: string | null
  earner: string | null
  earnerOwner: string | null
  corrects: number | null
  lineage: string[]
  transcriptId: number | null
  estimatedCalls: number
  unknownCalls: number
  cacheSavedNano: number
}

type Row = Omit<StoredEntry, 'usage' | 'rates' | 'rawUsage' | 'lineage'> &
  Required<Usage> &
  Record<'rates' | 'rawUsage' | 'lineage', string | null>

/** `clauses` follow `where`. */
export function readEntries(store: Store, clauses: string, values: object = {}): StoredEntry[] {
  const rows = store.sql<Row>(
    `select id, at, day, kind, team_id as teamId, run_id as runId, task_id as taskId, agent, owner, caller,
       asked_by as askedBy, model, basis, amount_nano as amountNano, held_nano as heldNano, rates, raw_usage as rawUsage,
       price_source as priceSource, earner, earner_owner as earnerOwner, corrects, lineage, transcript_id as transcriptId,
       estimated_calls as estimatedCalls, unknown_calls as unknownCalls, cache_saved_nano as cacheSavedNano,
       input_tokens as inputTokens, cached_input_tokens as cachedInputTokens, cache_write_tokens as cacheWriteTokens,
       long_write_tokens as longWriteTokens, output_tokens as outputTokens, reasoning_tokens as reasoningTokens
     from entries where ${clauses}`,
  )
  return rows.all(values).map((row) => {
    const {
      inputTokens,
      cachedInputTokens,
      cacheWriteTokens,
      longWriteTokens,
      outputTokens,
      reasoningTokens,
      ...entry
    } = row
    const usage = { inputTokens, cachedInputTokens, cacheWriteTokens, outputTokens, reasoningTokens }
    return Object.assign(entry, {
      usage: longWriteTokens > 0 ? { ...usage, longWriteTokens } : usage,
      rates: JSON.parse(row.rates ?? 'null') as Rates | null,
      rawUsage: JSON.parse(row.rawUsage ?? 'null') as unknown,
      lineage: JSON.parse(row.lineage ?? '[]') as string[],
    })
  })
}

/** The receipt at the start of a chain of corrections. */
export function originalOf(store: Store, entry: StoredEntry): StoredEntry {
  const [corrected] = readEntries(store, 'id = @id', { id: entry.corrects })
  return corrected ? originalOf(store, corrected) : entry
}

function toReceipt(entry: StoredEntry): Receipt {
  const { id, at, runId, taskId, agent, owner, askedBy, usage, rates, rawUsage, heldNano } = entry
  return {
    ...{ id, at, runId, taskId, agent, owner, askedBy, usage, rates, rawUsage, heldNano },
    kind: entry.kind === 'correction' ? 'correction' : 'receipt',
    model: entry.model ?? '',
    basis: entry.basis ?? 'unknown',
    priceSource: entry.priceSource ?? undefined,
    costNano: entry.amountNano,
  }
}

/** The entries behind the sums. */
export class EntryLists {
  readonly #store: Store
  readonly #sums: Sums

  constructor(store: Store, sums: Sums) {
    this.#store = store
    this.#sums = sums
  }

  /** Receipts and corrections, newest first. */
  receipts(filter: LedgerFilter, limit: number, before = Number.MAX_SAFE_INTEGER): Receipt[] {
    const newest = (kind: string, first: number, last: number, limit: number) =>
      readEntries(
        this.#store,
        `kind = '${kind}' and id between @first and @last and ${matchingEntries(filter)} order by id desc limit @limit`,
        { ...filter, first, last, limit },
      )
    const receipts: StoredEntry[] = []
    let unread = before - 1
    const spans = this.#sums.by(filter, ['day'], ['first_id', 'last_id']).sort((a, b) => b.last_id - a.last_id)
    for (const span of spans) {
      if (receipts.length === limit) break
      if (span.first_id > unread) continue
      receipts.push(...newest('receipt', span.first_id, Math.min(span.last_id, unread), limit - receipts.length))
      unread = span.first_id - 1
    }
    const oldest = receipts.length === limit ? (receipts.at(-1)?.id ?? 0) : 0
    const both = [...receipts, ...newest('correction', oldest, before - 1, limit)]
    return both
      .sort((a, b) => b.id - a.id)
      .slice(0, limit)
      .map(toReceipt)
  }

  receipt(id: number, transcripts: Transcripts): ReceiptDetail {
    const one = (clauses: string, id: number) => readEntries(this.#store, clauses, { id })[0]
    const entry = one(`id = @id and kind in ('receipt', 'correction')`, id)
    if (!entry) throw new Refusal('not-found', `There is no receipt ${id}.`)
    const original = originalOf(this.#store, entry)
    const chain = [original]
    for (let next = one('corrects = @id', original.id); next; next = one('corrects = @id', next.id)) chain.push(next)
    const task = this.#store.sql<{ seq: number }>('select opened_seq as seq from tasks where id = ?').get(entry.taskId)
    return {
      receipt: toReceipt(entry),
      corrections: chain.filter((other) => other.id !== id).map(toReceipt),
      envelopeSeq: task?.seq,
      ...(original.transcriptId !== null && transcripts.read(original.transcriptId)),
    }
  }

  /** Every entry that is in a filter now, oldest first, in batches that may be empty. */
  *all(filter: LedgerFilter): Generator<StoredEntry[]> {
    const span = this.#store.sql<{ first: number | null; last: number | null }>(
      filter.run === undefined
        ? 'select 1 as first, max(id) as last from entries'
        : 'select min(id) as first, max(id) as last from entries where run_id = @run',
    )
    const { first, last } = span.get(filter) ?? {}
    if (!first || !last) return
    for (let start = first; start <= last; start += IDS_AT_ONCE) {
      const values = { ...filter, start, end: Math.min(last, start + IDS_AT_ONCE - 1) }
      yield readEntries(this.#store, `id between @start and @end and ${matchingEntries(filter)} order by id`, values)
    }
  }
}
