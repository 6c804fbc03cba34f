import { mkdtempDisposableSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fillFolder } from './rig/big-folder.ts'
import { figure, inTurn, printTable, printVerdict } from './rig/report.ts'
import { scratchTeam } from './rig/switchboard.ts'
import { buildFlow, needDisplay, openSwitchboard } from './rig/window.ts'

/** Chromium keeps a script's compiled code from its second load on. */
const WARM_UPS = 2
const ROUNDS = 5
const IDLE_SECONDS = 5
const SETTLE_MS = 3000

needDisplay()

const agent = (fields) => ({ model: 'none', skills: [{ id: 'greet', patterns: ['go'], reply: 'go' }], ...fields })
const team = (approve) => ({ agents: { first: agent({ then: ['second'], approve }), second: agent(), third: agent() } })

async function startMs(open) {
  await using window = await open()
  // The panels' first questions are still on their way.
  await sleep(300)
  return window.startMs
}

/** Of one core, by all the program's processes. */
async function idlePercent(open, shown) {
  await using window = await open()
  if (shown) {
    await window.click('[data-composer]')
    await window.call('type', 'go')
    await window.click('[data-run-panel] [type="submit"]')
    await window.waitFor(shown)
    // A blinking caret is Chromium's work, in any program.
    await window.inPage(() => document.activeElement.blur())
  }
  await sleep(SETTLE_MS)
  const before = await window.call('cpuSeconds')
  await sleep(IDLE_SECONDS * 1000)
  return (100 * ((await window.call('cpuSeconds')) - before)) / IDLE_SECONDS
}

using scratch = mkdtempDisposableSync(join(tmpdir(), 'switchboard-bench-'))
const big = await fillFolder(process.env.BENCH_FOLDER ?? scratch.path)
using flow = await buildFlow()
using small = scratchTeam(team(false))
using waiting = scratchTeam(team(true))

const starts = {
  'Bare window with React Flow': () => flow.open(3, 'still'),
  Switchboard: () => openSwitchboard(small),
  'Switchboard, a million envelopes': () => openSwitchboard({ data: big.data, path: big.team }),
}
await inTurn(Object.values(starts), WARM_UPS, startMs)
const times = await inTurn(Object.values(starts), ROUNDS, startMs)
printTable(
  'From spawn to a usable canvas',
  Object.fromEntries(Object.keys(starts).map((name, at) => [name, { ms: times[at] }])),
)
for (const [name, ms] of [
  ['a new data folder', times[1]],
  ['a million envelopes', times[2]],
]) {
  printVerdict(`times the bare window, with ${name}`, ms / times[0], '1.5', ms / times[0] <= 1.5)
}

const idle = {
  'Bare window with React Flow': await idlePercent(() => flow.open(3, 'still')),
  'A finished run': await idlePercent(() => openSwitchboard(small), '[data-id="second"] [data-activity="completed"]'),
  'A waiting run': await idlePercent(() => openSwitchboard(waiting), '[data-wait]'),
}
printTable(
  'Idle',
  Object.fromEntries(Object.entries(idle).map(([name, used]) => [name, { '% of a core': figure(used) }])),
)
const most = Math.max(idle['A finished run'], idle['A waiting run'])
printVerdict('% of a core when idle', most, 'under 1', most < 1)
