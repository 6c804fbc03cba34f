import { execFileSync } from 'node:child_process'
import { expectSame } from './rig/job.ts'
import { figure, inTurn, printTable, printVerdict } from './rig/report.ts'
import { scratchTeam } from './rig/switchboard.ts'

const query = { tables: { people: 'people.csv' }, sql: 'select city from people where name = :name' }
const skills = [
  { id: 'greet', patterns: ['greet {name}'], reply: 'Hello, {{name}}' },
  { id: 'find', patterns: ['find {name}'], query },
]
using team = scratchTeam({ agents: { clerk: { model: 'none', skills } } }, { 'people.csv': 'name,city\nAda,Oslo\n' })
const run = (prompt, answer) => () =>
  expectSame(JSON.parse(team.cli('run', team.path, prompt, '--json')).text.includes(answer), true, 'The answer')
const commands = {
  'node -e 0': () => execFileSync(process.execPath, ['-e', '0']),
  'switchboard run, a reply skill': run('greet Ada', 'Hello, Ada'),
  'switchboard run, a query skill': run('find Ada', 'Oslo'),
}

const times = await inTurn(Object.values(commands), 15, (command) => {
  const start = performance.now()
  command()
  return performance.now() - start
})
printTable(
  'A command from start to exit',
  Object.fromEntries(Object.keys(commands).map((name, at) => [name, { ms: figure(times[at]) }])),
)
const extraMs = Math.max(...times) - times[0]
printVerdict('milliseconds more than Node alone', extraMs, '250', extraMs <= 250)
