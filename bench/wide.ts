// Times each feature through each interface that offers it, at its usual size and at ten times that.
// `node bench/wide.ts csv window` runs the cases whose interface and name match all those patterns. SEED varies the inputs.
import { figure, printTable, printVerdict } from './rig/report.ts'
import { needDisplay } from './rig/window.ts'
import { commandCases } from './wide/command.ts'
import { httpCases } from './wide/http.ts'
import { windowCases } from './wide/window.ts'

const GROWTH = 10
/** A job that is ten times the size may take this many times as long, which leaves room for noise. */
const MOST_RATIO = 13

const words = process.argv.slice(2)
const rows = {}

async function measure({ by, usual, unit, run }) {
  for (const size of [usual, usual * GROWTH]) {
    await run(size, async (what, action) => {
      const start = performance.now()
      const result = await action()
      const ms = performance.now() - start
      const key = `${by}: ${what}`
      if (size === usual) rows[key] = { usual: `${usual} ${unit}`, ms: figure(ms) }
      else Object.assign(rows[key], { 'ms at 10×': figure(ms), ratio: figure(ms / rows[key].ms) })
      return result
    })
  }
}

const chosen = Object.entries({ command: commandCases, http: httpCases, window: windowCases })
  .flatMap(([by, cases]) => cases.map((each) => ({ by, ...each })))
  .filter(({ by, name }) => words.every((word) => `${by} ${name}`.match(word)))
if (chosen.some(({ by }) => by === 'window')) needDisplay()
for (const each of chosen) {
  await measure(each).catch((error) => {
    console.error(`Failed: ${each.by}, ${each.name}.`, error)
    process.exitCode = 1
  })
}

const [worst] = Object.entries(rows)
  .filter(([, { ratio }]) => ratio)
  .sort(([, a], [, b]) => b.ratio - a.ratio)
if (!worst) throw new Error(`Nothing was measured for "${words.join(' ')}".`)
printTable('Features at their usual size, and at ten times that', rows)
printVerdict(`steepest growth (${worst[0]})`, worst[1].ratio, `about ${GROWTH} at most`, worst[1].ratio <= MOST_RATIO)
