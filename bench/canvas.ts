import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import { busyTeam } from './rig/busy-team.ts'
import { startChild } from './rig/child.ts'
import { measureFrames } from './rig/frames.ts'
import { expectSame } from './rig/job.ts'
import { figure, printTable, printVerdict } from './rig/report.ts'
import { scratchTeam } from './rig/switchboard.ts'
import { buildFlow, needDisplay, openSwitchboard } from './rig/window.ts'

const SECONDS = 5
const SETTLE_MS = 1000
/** Ten keys a second. */
const TEXT = 'thequickbrownfoxjumpsoverthelazydog'.repeat(SECONDS).slice(0, SECONDS * 10)
const PROMPT_BOX = '[data-composer]'
const AGENT_FIELD = '[aria-label="Inspector"] textarea'

needDisplay()

async function dragging(window, id) {
  const node = `.react-flow__node[data-id="${id}"]`
  const from = await window.placeOf(node)
  const measured = await measureFrames(window, () => window.call('drag', from, SECONDS))
  await sleep(SETTLE_MS)
  const to = await window.placeOf(node)
  expectSame(Math.hypot(to.x - from.x, to.y - from.y) > 10, true, 'Whether the node has moved')
  return measured
}

async function typing(window, field) {
  await window.click(field)
  const measured = await measureFrames(window, () => window.call('type', TEXT))
  await sleep(SETTLE_MS)
  const typed = await window.inPage((selector) => document.querySelector(selector).value, field)
  expectSame(typed.includes(TEXT), true, 'Whether the text was typed')
  return measured
}

async function measurePeer() {
  using flow = await buildFlow()
  await using window = await flow.open(200, 'animated')
  await sleep(SETTLE_MS)
  return await dragging(window, 'n90')
}

async function measureSwitchboard() {
  await using model = await startChild(join(import.meta.dirname, 'rig/busy-model.ts'))
  using scratch = scratchTeam(busyTeam(await model.call('url')))
  await using window = await openSwitchboard(scratch)
  await window.waitFor('.react-flow__edge')
  const count = (selector) => window.inPage((each) => document.querySelectorAll(each).length, selector)
  expectSame(`${await count('.react-flow__node')}/${await count('.react-flow__edge')}`, '200/400', 'The team')
  await window.click(PROMPT_BOX)
  await window.call('type', 'go')
  await window.click('[data-run-panel] [type="submit"]')
  await window.waitFor('[aria-label="Answer"]')
  await sleep(3 * SETTLE_MS)

  const phases = { 'Dragging, whole team in view': await dragging(window, 'worker-84') }
  phases['Typing a prompt'] = await typing(window, PROMPT_BOX)
  await window.click('[title="Zoom to 100%"]')
  await sleep(SETTLE_MS)
  phases['Dragging at 100%'] = await dragging(window, 'worker-93')
  await window.click('[data-id="worker-93"]')
  await sleep(SETTLE_MS)
  phases['Typing in an agent, at 100%'] = await typing(window, AGENT_FIELD)

  using database = new DatabaseSync(join(scratch.data, 'switchboard.db'), { readOnly: true })
  const recorded = database.prepare('select count(envelope) as envelopes from journal where at >= ? and at < ?')
  return Object.entries(phases).map(([name, phase]) => {
    const { envelopes } = recorded.get(phase.from, phase.to)
    return { ...phase, name, envelopesASecond: (1000 * envelopes) / (phase.to - phase.from) }
  })
}

const peer = { ...(await measurePeer()), name: 'Stock React Flow, dragging', envelopesASecond: 0 }
const ours = await measureSwitchboard()
const rowOf = ({ name, envelopesASecond, fps, smoothPercent, loopMs, onScreenMs }) => [
  name,
  {
    'envelopes/s': figure(envelopesASecond),
    fps: figure(fps),
    '% within 20 ms': figure(smoothPercent),
    'loop p99 ms': figure(loopMs),
    ...(onScreenMs && { 'on screen p95 ms': figure(onScreenMs) }),
  },
]
printTable('200 nodes and 400 edges under traffic', Object.fromEntries([...ours, peer].map(rowOf)))
const all = (field) => ours.flatMap((phase) => phase[field] ?? [])
const [traffic, smooth] = [Math.min(...all('envelopesASecond')), Math.min(...all('smoothPercent'))]
const [loopMs, onScreenMs] = [Math.max(...all('loopMs')), Math.max(...all('onScreenMs'))]
printVerdict('envelopes a second, at least', traffic, '2000', traffic >= 2000)
printVerdict('% of frames within 20 ms, at worst', smooth, '95', smooth >= 95)
printVerdict('ms of loop delay in the main process, p99, at worst', loopMs, 'under 20', loopMs < 20)
printVerdict('ms from the model to the screen, p95, at worst', onScreenMs, '50', onScreenMs > 0 && onScreenMs <= 50)
