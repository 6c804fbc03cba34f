import { setTimeout as sleep } from 'node:timers/promises'
import { startSdk } from './rig/contenders.ts'
import { expectSame } from './rig/job.ts'
import { figure, inTurn, printTable, printVerdict } from './rig/report.ts'
import { serveTeam } from './rig/switchboard.ts'

const MODULE = `export default ({ count }, task) => {
  for (let n = 0; n < Number(count); n++) task.artifact({ artifactId: 'answer', parts: [{ text: n + ' ' }] }, { append: n > 0, lastChunk: false })
}`

const talker = { model: 'none', skills: [{ id: 'talk', patterns: ['chunks {count}'], module: 'talk.js' }] }
await using ours = {
  ...(await serveTeam({ agents: { talker } }, { files: { 'talk.js': MODULE } })),
  name: 'Switchboard',
}
await using sqlite = await startSdk('sqlite')
await using memory = await startSdk('memory')
const servers = [ours, sqlite, memory]

async function secondsFor({ stream }, count) {
  const start = performance.now()
  const { text, chunks } = await stream(`chunks ${count}`)
  const seconds = (performance.now() - start) / 1000
  expectSame(chunks, count, 'The number of chunks')
  expectSame(text, Array.from({ length: count }, (_, n) => `${n} `).join(''), 'The answer')
  return seconds
}

/** Of another caller, who asks for the card again and again. */
async function longestWaitDuring(job) {
  let [isOver, longestMs] = [false, 0]
  const over = job.finally(() => (isOver = true))
  while (!isOver) {
    const start = performance.now()
    await (await fetch(`${ours.url}/.well-known/agent-card.json`)).json()
    longestMs = Math.max(longestMs, performance.now() - start)
    await sleep(10)
  }
  await over
  return longestMs
}

await fetch(`${ours.url}/.well-known/agent-card.json`)
for (const server of servers) for (let n = 0; n < 10; n++) await secondsFor(server, 400)
const [short, ...peers] = await inTurn([ours, sqlite], 3, (server) => secondsFor(server, 4000))
// It is the slower by far, so once is enough.
peers.push(await secondsFor(memory, 4000))
const long = await secondsFor(ours, 100_000)
const heldMs = await longestWaitDuring(secondsFor(ours, 100_000))

printTable('One answer in separate chunks: seconds', {
  Switchboard: { '4,000': figure(short), '100,000': figure(long) },
  ...Object.fromEntries(peers.map((seconds, at) => [servers[at + 1].name, { '4,000': figure(seconds) }])),
})
const ratio = Math.min(...peers) / short
const growth = long / 100_000 / (short / 4000)
printVerdict("times the SDK's better store", ratio, '10', ratio >= 10)
printVerdict('time a chunk at 100,000, against 4,000', growth, 'about 1', growth <= 1.25)
printVerdict('longest wait of another caller meanwhile, in ms', heldMs, '100', heldMs <= 100)
