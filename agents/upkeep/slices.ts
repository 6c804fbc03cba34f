import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import type { Progress } from '../domain/upkeep.ts'
import type { Store } from '../store/store.ts'

const SLICE_MS = 15
/** Other processes poll for the write lock, so they need it to be free for a while. */
const REST_MS = 8
const ROWS_AT_ONCE = 1000

export type Tell = (progress: Progress) => void

/** One stretch of rowids, without `after` and with `upTo`. */
export interface Slice {
  after: number
  upTo: number
  isLate(): boolean
}

interface Walk {
  table: string
  doing: string
  writes: boolean
  /** Returns the last rowid that it dealt with, if it stopped short. */
  visit(slice: Slice): number | undefined
}

/** Goes through a table to its end as it then is, and lets other work go on between slices. */
export async function walk(store: Store, tell: Tell, { table, doing, writes, visit }: Walk): Promise<void> {
  const newest = store.sql<{ id: number | null }>(`select max(rowid) as id from ${table}`)
  const reach = store.sql<{ id: number }>(
    `select rowid as id from ${table} where rowid > ? order by 1 limit 1 offset ${ROWS_AT_ONCE}`,
  )
  for (let after = 0; ; ) {
    const end = newest.get()?.id ?? 0
    tell({ doing, fraction: end && after / end })
    const upTo = reach.get(after)?.id ?? end
    const work = (isLate: Slice['isLate']) => visit({ after, upTo, isLate }) ?? upTo
    after = writes ? await writeSlice(store, work) : await setImmediate(work(timer()))
    if (after >= end) return
  }
}

export async function writeSlice<Result>(store: Store, work: (isLate: Slice['isLate']) => Result): Promise<Result> {
  const result = store.write(() => work(timer()))
  await store.committed()
  await sleep(REST_MS)
  return result
}

function timer(): Slice['isLate'] {
  const deadline = performance.now() + SLICE_MS
  return () => performance.now() > deadline
}
