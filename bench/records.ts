// Opening, filtering and searching a million envelopes. BENCH_FOLDER names a folder in which to keep them for next time.
import { execFileSync } from 'node:child_process'
import { mkdtempDisposableSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { GROUPINGS } from '../agents/domain/ledger-views.ts'
import { openWorkbench } from '../main/open-workbench.ts'
import { fillFolder, LARGE_PROMPT, WORDS } from './rig/big-folder.ts'
import { expectSame } from './rig/job.ts'
import { figure, median, printTable, printVerdict } from './rig/report.ts'
import { stopwatchOn } from './rig/stopwatch.ts'
import { BIN } from './rig/switchboard.ts'
import { needDisplay, openSwitchboard } from './rig/window.ts'

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3)
const GOAL_MS = 100
const FRAME_MS = 20

const tab = (name) => ['[role=tab]', name]
const HISTORY = '[aria-label="Past runs"]'
const WIRE = '[aria-label=Envelopes]'
const SEARCH = '[aria-label="Search the envelopes"]'
/** Rows to fill the view, or the end of the search; and then that end, which the count tells of. */
const NO_MATCH = ['button', 'Show all envelopes']
const SOME = [[[`${WIRE} [role=option]:nth-child(12)`], [`[aria-busy=false] ${WIRE}`]], [[`[aria-busy=false] ${WIRE}`]]]
const NONE = [[NO_MATCH], [NO_MATCH]]

needDisplay()
using scratch = mkdtempDisposableSync(join(tmpdir(), 'switchboard-bench-'))
const { team, data } = await fillFolder(process.env.BENCH_FOLDER ?? scratch.path)

const workbench = openWorkbench({ dataDir: data })
const [, small, ...older] = workbench.runs.list({ limit: 50 })
const large = older.find(({ prompt }) => prompt === LARGE_PROMPT)
const indexingFrom = performance.now()
await workbench.wireIndex.catchUp()
console.log(`Bringing the index up to date took ${figure((performance.now() - indexingFrom) / 1000)} s.`)
await workbench.close()

const times = new Map()
const frames = new Map()
const note = (into, name, value) => into.set(name, [...(into.get(name) ?? []), value])

async function timeWire(watch, scope, choices, searches) {
  for (const [filter, option, stages = SOME] of choices) {
    note(times, `${scope}: ${filter} ${option}`, await watch.choose(`Filter by ${filter}`, option, ...stages))
    await watch.click(['[aria-label="Clear the filter"]'], ...SOME)
  }
  for (const [kind, text, stages = SOME] of searches)
    note(times, `${scope}: search, ${kind}`, await watch.enter(SEARCH, text, ...stages))
  await watch.enter(SEARCH, '', ...SOME)
  note(frames, `wire, ${scope}`, await watch.scroll(WIRE))
}

async function wire(watch) {
  await watch.click(tab('Wire'))
  for (const [size, { prompt }] of Object.entries({ small, large })) {
    note(times, 'Open History', await watch.click(tab('History'), [[`${HISTORY} li`]]))
    note(frames, 'history', await watch.scroll(HISTORY))
    note(times, `Open the ${size} run`, await watch.click([`${HISTORY} button`, prompt], [['p', prompt]]))
  }
  await watch
    .click(tab('Timeline'), [['[aria-label=Waterfall] [role=option]']])
    .then((ms) => note(times, 'Large run: timeline', ms))
  note(times, 'Large run: wire', await watch.click(tab('Wire'), ...SOME))
  await watch.click(['button[aria-label=Filters]'])
  const common = [
    ['agent', 'Writer'],
    ['edge', 'Critic'],
    ['method', 'statusUpdate'],
    ['state', 'Completed'],
    ['method', 'CancelTask', NONE],
  ]
  const words = [
    ['common', WORDS.common],
    ['nowhere', WORDS.absent, NONE],
  ]
  await timeWire(watch, 'Large run', [...common, ['task', 'Contract']], words)
  note(times, 'All runs: wire', await watch.choose('Runs listed', 'All runs', ...SOME))
  note(times, 'All runs: problems', await watch.click(['[role=toolbar] button', 'Problems'], ...SOME))
  await watch.click(['[aria-label="Clear the filter"]'], ...SOME)
  await timeWire(
    watch,
    'All runs',
    [...common, ['agent', 'Auditor'], ['state', 'Failed'], ['task', 'Contract']],
    [
      ...words,
      ['rare', WORDS.rare],
      ['two letters, nowhere', 'qz', NONE],
      ['common words, nowhere', 'risk week team growth', NONE],
      ['an id', small.contextId],
    ],
  )
}

async function ledger(watch) {
  const lines = [['table[aria-label=Ledger] tbody tr']]
  const chart = [['figure[aria-label^="Cost by"]']]
  const receipts = [['table[aria-label=Receipts] tbody tr']]
  note(times, 'Ledger of the large run', await watch.click(tab('Ledger'), lines))
  for (const period of ['This month', 'All time'])
    note(times, `Ledger: ${period}`, await watch.choose('Runs counted', period, lines, chart))
  note(times, 'Ledger: receipts', await watch.choose('Rows', 'Receipts', receipts))
  note(frames, 'receipts', await watch.scroll('table[aria-label=Receipts]'))
  for (const by of GROUPINGS) {
    // These two keep the chart of the view before.
    const stages = by === 'agent' || by === 'run' ? [lines] : [lines, chart]
    note(times, `Ledger: by ${by}`, await watch.choose('Rows', `By ${by}`, ...stages))
  }
}

// A window for each round, so that nothing is remembered from the one before.
for (let round = 0; round < ROUNDS; round++) {
  await using window = await openSwitchboard({ data, path: team })
  const watch = await stopwatchOn(window)
  await wire(watch)
  await ledger(watch)
}

const upToStage = (all, count) => Math.round(median(all.map((stages) => Math.max(...stages.slice(0, count)))))
const rows = [...times].map(([name, all]) => [name, { 'on screen': upToStage(all, 1), complete: upToStage(all, 2) }])
printTable(`Milliseconds from the click or key, median of ${ROUNDS}`, Object.fromEntries(rows))
const smooth = [...frames].map(([name, all]) => [
  name,
  (100 * all.flat().filter((ms) => ms <= FRAME_MS).length) / all.flat().length,
])

function command(args, check) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const from = performance.now()
    const printed = execFileSync(process.execPath, [BIN, '--data', data, ...args], {
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    })
    expectSame(printed.includes(check), true, `Whether ${args[0]} printed "${check}"`)
    return { ms: performance.now() - from, lines: printed.split('\n').length - 1 }
  })
  return { ms: Math.round(median(rounds.map(({ ms }) => ms))), lines: rounds[0].lines }
}
printTable('The command line, with its start', {
  runs: command(['runs'], large.runId),
  'runs --limit 20': command(['runs', '--limit', '20'], large.runId),
  'log, small run': command(['log', small.runId], 'completed'),
  'log, large run': command(['log', large.runId], 'completed'),
  ledger: command(['ledger', team], 'auditor'),
})

const [slowest, { 'on screen': worstMs }] = rows.toSorted(([, a], [, b]) => b['on screen'] - a['on screen'])[0]
const within = rows.filter(([, row]) => row['on screen'] < GOAL_MS).length
printVerdict(`views on screen within ${GOAL_MS} ms`, within, `all ${rows.length}`, within === rows.length)
printVerdict(`ms for the slowest (${slowest})`, worstMs, `under ${GOAL_MS}`, worstMs < GOAL_MS)
for (const [name, percent] of smooth)
  printVerdict(`% of frames within ${FRAME_MS} ms, scrolling ${name}`, percent, '95', percent >= 95)
