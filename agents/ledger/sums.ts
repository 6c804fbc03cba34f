import type { LedgerFilter } from '../domain/ledger-views.ts'
import type { Store } from '../store/store.ts'
import { aggregateOf, type Column, type Figure, type Key, keysOf, matching, postings } from './postings.ts'
import { BY_DAY, BY_MONTH, FOLDED, smallestWith, withoutClaims } from './rollups.ts'

export type Sum<K extends Key, F extends Figure> = Record<K, string> & Record<F, number>

/** Sums of postings under any filter, each read from the smallest table that can give it. */
export class Sums {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  by<K extends Key, F extends Figure>(filter: LedgerFilter, keys: K[], figures: readonly F[]): Sum<K, F>[] {
    if (filter.run !== undefined) return this.inRuns([filter.run], filter, keys, figures)
    const columns = [...keys, ...figures]
    const needed: Column[] = [...columns, ...keysOf(filter), 'day']
    const rollup = smallestWith(needed)
    const select = (from: string, condition: string) => `select ${columns} from ${from} where ${condition}`
    const parts = [select(`(${postings(needed, `id > ${FOLDED}`)})`, matching(filter))]
    const months = wholeMonths(filter)
    if (rollup === BY_DAY && !columns.includes('day' as K) && months.firstMonth <= months.lastMonth) {
      const always = matching({ ...filter, from: undefined, to: undefined })
      parts.push(select(BY_MONTH.table, `month between @firstMonth and @lastMonth and ${always}`))
      if (filter.from) parts.push(select(BY_DAY.table, `day >= @from and day < @firstMonth and ${always}`))
      if (filter.to) parts.push(select(BY_DAY.table, `day > @lastMonth || '-31' and day <= @to and ${always}`))
    } else parts.push(select(rollup.table, matching(filter)))
    return this.#grouped(parts.join(' union all '), keys, figures, { ...filter, ...months })
  }

  /** From the entries themselves, up to the one with the id `upTo`. */
  inRuns<K extends Key, F extends Figure>(
    runIds: string[],
    filter: LedgerFilter,
    keys: K[],
    figures: readonly F[],
    upTo = Number.MAX_SAFE_INTEGER,
  ): Sum<K, F>[] {
    const theirs = 'run_id in (select value from json_each(@runIds)) and id <= @upTo'
    const rows = `select * from (${postings([...keys, ...figures, ...keysOf(filter), 'day'], theirs)}) where ${matching(filter)}`
    return this.#grouped(rows, keys, figures, { ...filter, runIds: JSON.stringify(runIds), upTo })
  }

  /** One page of the runs in a filter, in the order of a figure or else of their ids, and how many there are in all. */
  rankRuns(
    filter: LedgerFilter,
    order: { figure?: Figure; descending: boolean },
    page: { offset: number; limit: number },
  ): { runIds: string[]; count: number } {
    const { figure = 'calls', descending } = order
    const needed: Column[] = ['run', 'day', figure, ...keysOf(filter)]
    const { table, keys } = smallestWith(needed)
    // In the order of the table's key, so that nothing is sorted to be grouped.
    const run = keys.slice(0, keys.indexOf('run') + 1)
    const fresh =
      filter.run === undefined ? `(select run_id from entries where id > ${FOLDED} and run_id not null)` : '(@run)'
    const folded = `select run, sum(${figure}) from ${table} where ${matching(filter)} group by ${run} having run not in ${fresh}`
    const ranks = `select run, ${withoutClaims(figure)} from (${postings([...needed, 'claim'], `run_id in ${fresh}`)})
      where ${matching(filter)} group by run ${filter.run === undefined ? `union all ${folded}` : ''}`
    const direction = descending ? 'desc' : 'asc'
    const found = this.#store
      .sql<{ runIds: string; count: number }>(
        `with ranks (run, rank) as materialized (${ranks})
         select (select count(*) from ranks) as count, json_group_array(run) as runIds from
           (select run from ranks order by ${order.figure ? `rank ${direction}, run` : `run ${direction}`} limit @limit offset @offset)`,
      )
      .get({ ...filter, ...page })
    return { runIds: JSON.parse(found?.runIds ?? '[]'), count: found?.count ?? 0 }
  }

  #grouped<Row>(rows: string, keys: Key[], figures: readonly Figure[], values: object): Row[] {
    const sums = figures.map((name) => `${aggregateOf(name)}(${name}) as ${name}`)
    return this.#store.sql<Row>(`select ${keys}, ${sums} from (${rows}) group by ${keys}`).all(values)
  }
}

/** The months that lie wholly in a period. */
function wholeMonths({ from, to }: LedgerFilter): { firstMonth: string; lastMonth: string } {
  const beyond = (day: string, step: number) => {
    const date = new Date(day)
    date.setUTCDate(date.getUTCDate() - step)
    date.setUTCMonth(date.getUTCMonth() + step, 1)
    return date.toISOString().slice(0, 7)
  }
  return { firstMonth: from ? beyond(from, 1) : '', lastMonth: to ? beyond(to, -1) : '9999' }
}
