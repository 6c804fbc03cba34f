import { startSdk } from './rig/contenders.ts'
import { expectSame, timeJobs } from './rig/job.ts'
import { figure, inTurn, printTable, printVerdict } from './rig/report.ts'
import { serveTeam } from './rig/switchboard.ts'

const MESSAGES = 6000
const ROUNDS = 5

const echo = { model: 'none', skills: [{ id: 'echo', patterns: ['{text}'], reply: '{{text}}' }] }
await using ours = { ...(await serveTeam({ agents: { echo } })), name: 'Switchboard' }
await using sqlite = await startSdk('sqlite')
await using memory = await startSdk('memory')
const servers = [ours, sqlite, memory]

let sent = 0
async function messagesASecond({ send }) {
  const job = async () => {
    const text = `Hello number ${sent++}`
    expectSame(await send(text), text, 'The echo')
  }
  return MESSAGES / (await timeJobs(MESSAGES, 32, job))
}

for (const server of servers) await messagesASecond(server)
const rates = await inTurn(servers, ROUNDS, messagesASecond)
expectSame(JSON.parse(ours.cli('runs', '--json')).length, MESSAGES * (ROUNDS + 1), 'The number of recorded runs')

printTable(
  'SendMessage to an echoing skill, 32 callers',
  Object.fromEntries(servers.map(({ name }, at) => [name, { 'a second': figure(rates[at]) }])),
)
printVerdict("times the SDK's SQLite store", rates[0] / rates[1], '4', rates[0] / rates[1] >= 4)
printVerdict("times the SDK's memory store", rates[0] / rates[2], '1', rates[0] >= rates[2])
