import type { WireFilter, WirePage, WireQuery, WireScope } from '../domain/wire.ts'
import type { Store } from '../store/store.ts'
import { entryColumns, type StoredEntry, streamOf, TROUBLE, toEntry, type WireEntry } from './entry.ts'
import type { IndexReader } from './index-reader.ts'
import { WireSearch } from './search.ts'

/** Journal entries that one statement may look at, which bounds its time however few of them match. */
const WINDOW = 2000

const CONDITIONS: Record<Exclude<keyof WireFilter, 'text'>, string> = {
  // An imported run has no tasks to ask.
  edge: `(exists (select 1 from tasks, json_each(senders) where tasks.id = task_id and agent = @to and value = @from)
    or not exists (select 1 from tasks where id = task_id)
      and (envelope ->> 'from', envelope ->> 'to') in (values (@from, @to), (@to, @from)))`,
  agent: `@agent in (envelope ->> 'from', envelope ->> 'to')`,
  taskId: 'task_id = @taskId',
  requestSeq: `coalesce(envelope ->> 'requestSeq', seq) = @requestSeq`,
  method: `envelope ->> 'method' = @method`,
  state: `fact ->> 'state' = @state`,
  troubled: `(${TROUBLE}) is not null`,
}

interface Reader {
  withBodies?: boolean
  budgetMs: number
  /** Spares the scan the envelopes that cannot be wanted. */
  index?: IndexReader
  /** Gets each match, with the text around it in a search. Returns whether it has room for more. */
  take(entry: WireEntry, excerpt?: string): boolean
}

/** Goes through a query's envelopes until the reader is full, its time is up, or there are no more. */
export function scanWire(store: Store, query: WireQuery, reader: Reader): Omit<WirePage<never>, 'content'> {
  store.flush()
  const { scope, filter = {}, cursor, backward = false } = query
  const deadline = performance.now() + reader.budgetMs
  const search = filter.text ? new WireSearch(filter.text, backward, cursor?.seams) : undefined
  const newest = newestSeq(store)
  const end = backward ? 0 : Math.min(newest, query.upTo ?? newest)
  const [beyond, within, order] = backward ? ['<', '>=', 'desc'] : ['>', '<=', 'asc']
  const conditions = Object.entries(CONDITIONS).flatMap(([name, sql]) => (filter[name as keyof WireFilter] ? sql : []))
  const inScope =
    'runId' in scope ? 'run_id = @runId' : 'exists (select 1 from runs where id = run_id and team_id = @teamId)'
  const index = backward ? reader.index : undefined
  const leapsBy =
    !backward && (search || conditions.length > 0) && isAllIndexed(store, scope, reader.index)
      ? reader.index
      : undefined
  const where = [inScope, 'envelope is not null', ...conditions].join(' and ')
  const select = `select ${entryColumns(Boolean(reader.withBodies || search))} from journal`
  const inWindow = `${select} where ${where} and seq ${beyond} @seq and seq ${within} @stop order by seq ${order}`
  const inShortlist = `${select} not indexed where ${where}
    and seq in (select value from json_each(@seqs) where value >= @stop) order by seq desc`
  const windowEnd = store.sql<{ seq: number }>(
    `select seq from journal where ${'runId' in scope ? inScope : 'true'} and seq ${beyond} @seq
     order by seq ${order} limit 1 offset ${WINDOW}`,
  )

  let seq = cursor?.seq ?? (backward ? newest + 1 : 0)
  const stopHere = (done: boolean) => ({ cursor: { seq, seams: search && Object.fromEntries(search.seams) }, done })
  while (backward ? seq > end : seq < end) {
    if (performance.now() > deadline) return stopHere(false)
    const start = leapsBy ? (leapsBy.nextStart(query, seq) ?? Infinity) : 0
    if (start > seq + 1) {
      search?.seams.clear()
      seq = Math.min(start - 1, end)
      continue
    }
    const indexEnd = index ? index.upTo + 1 : 0
    const shortlist = seq <= indexEnd ? index?.shortlist(query, seq, search?.seams.keys() ?? []) : undefined
    // The next page would have to make the shortlist again, so the time for that must not come off the reading of it.
    const lateAt = shortlist ? performance.now() + reader.budgetMs : deadline
    const reach = () => windowEnd.get({ ...scope, seq })?.seq ?? end
    const stop = shortlist?.stop ?? (backward ? Math.max(reach(), indexEnd) : Math.min(reach(), end))
    const values = { ...scope, ...filter, ...filter.edge, seq, stop, seqs: JSON.stringify(shortlist?.seqs) }
    for (const stored of store.sql<StoredEntry>(shortlist ? inShortlist : inWindow).iterate(values)) {
      const entry = toEntry(stored)
      const excerpt = search?.find(entry)
      // Text must not be joined across chunks that are skipped.
      if (shortlist && !shortlist.goesOn(streamOf(entry), entry.seq)) search?.seams.delete(String(streamOf(entry)))
      const hasRoom = (search && excerpt === undefined) || reader.take(entry, excerpt)
      seq = entry.seq
      if (!hasRoom || performance.now() > lateAt) return stopHere(false)
    }
    seq = stop
  }
  return stopHere(true)
}

/** Whether the scope is a run that has ended, and of which the index has every envelope. */
function isAllIndexed(store: Store, scope: WireScope, index: IndexReader | undefined): boolean {
  if (!index || !('runId' in scope)) return false
  const found = store.sql<object>(
    `select 1 from runs where id = @runId and ended_at is not null
     and not exists (select 1 from journal where run_id = @runId and seq > @upTo and envelope is not null)`,
  )
  return found.get({ ...scope, upTo: index.upTo }) !== undefined
}

export function newestSeq(store: Store): number {
  return store.sql<{ seq: number | null }>('select max(seq) as seq from journal').get()?.seq ?? 0
}
