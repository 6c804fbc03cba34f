import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { GROUPINGS, type LedgerFilter, SORTS } from '../agents/domain/ledger-views.ts'
import { Reports } from '../agents/ledger/reports.ts'
import { Transcripts } from '../agents/ledger/transcripts.ts'
import { Files } from '../agents/store/files.ts'
import { Store } from '../agents/store/store.ts'
import { fillLedger, RATES } from './busy-ledger.ts'

const RECEIPTS = Number(process.argv[2] ?? 1_000_000)
const TRIES = 5
const PAGE = 100
const GOAL_MS = 100

function bestMs(view: () => unknown): number {
  const times = Array.from({ length: TRIES }, () => {
    const start = performance.now()
    view()
    return performance.now() - start
  })
  return Math.round(Math.min(...times))
}

function timeViews(store: Store, run: string): Record<string, Record<string, number>> {
  const reports = new Reports(store)
  const transcripts = new Transcripts(store, new Files(store))
  const filters: Record<string, LedgerFilter> = {
    all: {},
    team: { team: 'team-1' },
    period: { from: '2026-02-02', to: '2026-11-29' },
    agent: { team: 'team-1', agent: 'manager' },
    model: { model: 'model-2' },
    caller: { caller: 'caller:app-7' },
    narrow: { team: 'team-2', agent: 'critic', caller: 'caller:app-3', to: '2026-06-15' },
    run: { run },
  }
  const views: Record<string, (filter: LedgerFilter) => number> = {}
  for (const by of GROUPINGS)
    views[`by ${by}`] = (filter) => bestMs(() => reports.lines.page({ filter, by, limit: PAGE }))
  // Only runs are sorted by the database, where the column could matter.
  views['by run, slowest sort'] = (filter) =>
    Math.max(
      ...SORTS.map((by) =>
        bestMs(() => reports.lines.page({ filter, by: 'run', sort: { by, descending: true }, limit: PAGE })),
      ),
    )
  for (const by of GROUPINGS) {
    if (by !== 'run' && by !== 'day') views[`chart by ${by}`] = (filter) => bestMs(() => reports.byDay(filter, by))
  }
  views.receipts = (filter) => bestMs(() => reports.entries.receipts(filter, PAGE))
  views['one receipt'] = (filter) => {
    const id = reports.entries.receipts(filter, 1)[0]?.id
    return id ? bestMs(() => reports.entries.receipt(id, transcripts)) : 0
  }
  views.debts = (filter) => bestMs(() => reports.debts(filter))
  views['what if'] = (filter) => bestMs(() => reports.whatIf(filter, () => RATES))
  views['typical cost'] = ({ team = 'team-0' }) => bestMs(() => reports.typical(team))
  const row = (time: (filter: LedgerFilter) => number) =>
    Object.fromEntries(Object.entries(filters).map(([name, filter]) => [name, time(filter)]))
  return Object.fromEntries(Object.entries(views).map(([name, time]) => [name, row(time)]))
}

const dir = mkdtempSync(join(tmpdir(), 'switchboard-bench-'))
const path = join(dir, 'switchboard.db')
const store = new Store(path)
try {
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`)
  const start = performance.now()
  const run = fillLedger(store, RECEIPTS)
  const seconds = Math.round((performance.now() - start) / 1000)
  console.log(`Posted ${RECEIPTS} receipts in ${seconds} s, into ${Math.round(statSync(path).size / 1e6)} MB.`)
  const times = timeViews(store, run)
  console.table(times)
  const all = Object.values(times).flatMap((row) => Object.values(row))
  console.log(
    `Milliseconds, best of ${TRIES}. ${all.filter((ms) => ms > GOAL_MS).length} of ${all.length} are over ${GOAL_MS}.`,
  )
} finally {
  store.close()
  rmSync(dir, { recursive: true })
}
