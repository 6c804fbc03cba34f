import type {
  Figures,
  Grouping,
  LedgerFilter,
  LedgerLine,
  LedgerPage,
  LedgerQuery,
  SORTS,
} from '../domain/ledger-views.ts'
import type { Store } from '../store/store.ts'
import { COST, costOf, figuresOf, isOwn, SHOWN, type ShownSum } from './figures.ts'
import type { Figure } from './postings.ts'
import type { Sums } from './sums.ts'

const LABEL_LENGTH = 120
const RUNS_AT_ONCE = 500

type View = Omit<LedgerQuery, 'limit' | 'offset'>

const ORDERS: Record<Exclude<(typeof SORTS)[number], 'key'>, [Figure, (line: LedgerLine) => number]> = {
  calls: ['calls', ({ spend }) => spend.calls],
  inputTokens: ['input', ({ spend }) => spend.inputTokens],
  cachedInputTokens: ['cached', ({ spend }) => spend.cachedInputTokens],
  outputTokens: ['output', ({ spend }) => spend.outputTokens],
  cost: ['cost_nano', ({ spend }) => spend.costNano],
  withDelegates: ['cost_nano', ({ withDelegates, spend }) => (withDelegates ?? spend).costNano],
  feesPaid: ['paid_nano', (line) => line.feesPaidNano],
  feesEarned: ['earned_nano', (line) => line.feesEarnedNano],
}

/** Unless the view says otherwise: runs and days newest first, and all else dearest first. */
const sortOf = ({ by, sort }: View) =>
  sort ?? ({ by: by === 'run' || by === 'day' ? 'key' : 'cost', descending: true } as const)

/** The lines of a view, in order. Runs are too many to add up in full, so they are ranked first. */
export class Lines {
  readonly #store: Store
  readonly #sums: Sums

  constructor(store: Store, sums: Sums) {
    this.#store = store
    this.#sums = sums
  }

  page({ offset = 0, limit, ...view }: LedgerQuery): LedgerPage {
    if (view.by === 'run') {
      const { runIds, count } = this.#rankRuns(view, offset, limit)
      return { lines: this.#ofRuns(runIds, view.filter), count, total: this.total(view.filter) }
    }
    const { lines, total } = this.#whole(view, view.by)
    return { lines: lines.slice(offset, offset + limit), count: lines.length, total }
  }

  /** Every line as it stands now, in batches, however slowly they are read. */
  all(view: View): { batches: Iterable<LedgerLine[]>; total: Figures } {
    if (view.by !== 'run') {
      const { lines, total } = this.#whole(view, view.by)
      return { batches: [lines], total }
    }
    // In a write, so that no other process posts between the total and the ranking.
    return this.#store.write(() => {
      const upTo = this.#store.sql<{ id: number }>('select max(id) as id from entries').get()?.id
      return {
        batches: this.#inBatches(this.#rankRuns(view, 0, -1).runIds, view.filter, upTo),
        total: this.total(view.filter),
      }
    })
  }

  total(filter: LedgerFilter): Figures {
    return figuresOf(this.#sums.by(filter, ['claim'], SHOWN))
  }

  #whole(view: View, by: Grouping): { lines: LedgerLine[]; total: Figures } {
    const sums = this.#sums.by(view.filter, [by, 'claim'], SHOWN)
    const groups = Map.groupBy<string, ShownSum>(sums, (_, index) => sums[index]?.[by] ?? '')
    const totals = by === 'agent' ? this.#withDelegates(view.filter) : undefined
    // An agent that only passes work on has no entries, but has a cost with its delegates.
    for (const agent of totals?.keys() ?? []) if (!groups.has(agent)) groups.set(agent, [])
    const lines = [...groups].map(([key, group]) => ({
      key,
      ...figuresOf(group),
      ...(totals && { withDelegates: costOf(totals.get(key) ?? []) }),
    }))
    const sort = sortOf(view)
    const sign = sort.descending ? -1 : 1
    const byKey = (a: LedgerLine, b: LedgerLine) => (a.key < b.key ? -1 : 1)
    const measure = sort.by === 'key' ? undefined : ORDERS[sort.by][1]
    lines.sort((a, b) => (measure ? sign * (measure(a) - measure(b)) || byKey(a, b) : sign * byKey(a, b)))
    return { lines, total: figuresOf(sums) }
  }

  /** Each cost counts once for its own agent and once for each other agent above it. */
  #withDelegates({ agent: only, ...filter }: LedgerFilter) {
    const shares = this.#sums
      .by(filter, ['agent', 'lineage', 'claim'], [...COST, 'calls'])
      .filter((sum) => isOwn(sum) && sum.calls > 0)
      .flatMap((sum) =>
        [...new Set<string>([sum.agent, ...JSON.parse(sum.lineage)])].map((agent) => ({ ...sum, agent })),
      )
    return Map.groupBy(
      shares.filter(({ agent }) => only === undefined || agent === only),
      ({ agent }) => agent,
    )
  }

  #rankRuns(view: View, offset: number, limit: number) {
    const { by, descending } = sortOf(view)
    const figure = by === 'key' ? undefined : ORDERS[by][0]
    return this.#sums.rankRuns(view.filter, { figure, descending }, { offset, limit })
  }

  *#inBatches(runIds: string[], filter: LedgerFilter, upTo?: number): Generator<LedgerLine[]> {
    for (let at = 0; at < runIds.length; at += RUNS_AT_ONCE)
      yield this.#ofRuns(runIds.slice(at, at + RUNS_AT_ONCE), filter, upTo)
  }

  #ofRuns(runIds: string[], filter: LedgerFilter, upTo?: number): LedgerLine[] {
    const sums = Map.groupBy(this.#sums.inRuns(runIds, filter, ['run', 'claim'], SHOWN, upTo), ({ run }) => run)
    const about = this.#store.sql<Pick<LedgerLine, 'label' | 'at'>>(
      `select substr(prompt, 1, ${LABEL_LENGTH}) as label, started_at as at from runs where id = ?`,
    )
    return runIds.map((key) => ({ key, ...about.get(key), ...figuresOf(sums.get(key) ?? []) }))
  }
}
