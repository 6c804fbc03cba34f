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

for (const server of servers) for (let n = 0; n < 10; n++) await secondsFor(server, 400)
const [short, ...peers] = await inTurn(servers, 3, (server) => secondsFor(server, 4000))
const [long] = await inTurn([ours], 3, (server) => secondsFor(server, 100_000))

printTable('One answer in separate chunks: seconds', {
  Switchboard: { '4,000': figure(short), '100,000': figure(long) },
  ...Object.fromEntries(peers.map((seconds, at) => [servers[at + 1].name, { '4,000': figure(seconds) }])),
})
const ratio = Math.min(...peers) / short
const growth = long / 100_000 / (short / 4000)
printVerdict("times the SDK's better store", ratio, '10', ratio >= 10)
printVerdict('time a chunk at 100,000, against 4,000', growth, 'about 1', growth <= 1.25)
