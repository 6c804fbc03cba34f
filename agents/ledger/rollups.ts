import type { Store } from '../store/store.ts'
import { ALL_FIGURES, aggregateOf, type Column, type Figure, type Key, postings } from './postings.ts'

/**
 * The write of every 256th entry adds the last 256 to the rollups, which costs far less than adding each by itself.
 * A view adds the few entries since then, so it is never behind.
 */
const FOLD_EVERY = 256

/** SQL for the id of the last entry that the rollups hold. */
export const FOLDED = `(select coalesce(max(id), 0) / ${FOLD_EVERY} * ${FOLD_EVERY} from entries)`

interface Rollup {
  table: string
  keys: Key[]
  figures: Figure[]
}

const COSTS: Figure[] = ['cost_nano', 'estimated', 'unknown']
const RANKS: Figure[] = ['calls', 'input', 'cached', 'output', 'cost_nano', 'paid_nano', 'earned_nano']
const WORK: Key[] = ['team', 'agent', 'model', 'owner', 'lineage', 'other_owner', 'claim', 'band']

export const BY_DAY: Rollup = { table: 'sums_by_day', keys: ['day', ...WORK, 'caller', 'asker'], figures: ALL_FIGURES }
export const BY_MONTH: Rollup = { ...BY_DAY, table: 'sums_by_month', keys: BY_DAY.keys.with(0, 'month') }

/** Smallest first. Those of runs only put them in order, and leave claims out. */
export const ROLLUPS: Rollup[] = [
  { table: 'sums_by_agent', keys: ['day', ...WORK], figures: ALL_FIGURES },
  { table: 'sums_by_caller', keys: ['day', 'team', 'caller', 'claim'], figures: COSTS },
  { table: 'sums_by_asker', keys: ['day', 'team', 'asker', 'claim'], figures: COSTS },
  BY_DAY,
  BY_MONTH,
  { table: 'sums_by_run', keys: ['run', 'day', 'team', 'caller'], figures: RANKS },
  { table: 'sums_in_run', keys: ['team', 'run', 'agent', 'model', 'owner', 'asker', 'day', 'caller'], figures: RANKS },
]

export function smallestWith(columns: Column[]): Rollup {
  const found = ROLLUPS.find(({ keys, figures }) => columns.every((name) => [...keys, ...figures].includes(name)))
  if (!found) throw new Error(`No rollup has ${columns}`)
  return found
}

export const withoutClaims = (figure: Figure) => `sum(iif(claim = '', ${figure}, 0))`

/** SQL for a rollup's rows, worked out from the entries that meet `condition`. */
export function rowsOf({ keys, figures }: Rollup, condition: string): string {
  const sums = figures.map((name) => (keys.includes('claim') ? `${aggregateOf(name)}(${name})` : withoutClaims(name)))
  return `select ${keys}, ${sums} from (${postings([...keys, ...figures, 'claim'], condition)}) group by ${keys}`
}

const FOLDS = ROLLUPS.map((rollup) => {
  const merged = rollup.figures.map((name) =>
    aggregateOf(name) === 'sum'
      ? `${name} = ${name} + excluded.${name}`
      : `${name} = ${aggregateOf(name)}(${name}, excluded.${name})`,
  )
  return `insert into ${rollup.table} (${rollup.keys}, ${rollup.figures}) ${rowsOf(rollup, 'id > @after')}
    on conflict do update set ${merged}`
})

/** Call in the write that posted the entry. */
export function foldIfDue(store: Store, entryId: number): void {
  if (entryId % FOLD_EVERY === 0) for (const fold of FOLDS) store.sql(fold).run({ after: entryId - FOLD_EVERY })
}
