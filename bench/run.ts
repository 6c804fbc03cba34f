// Runs the benchmarks named, or all, each in a process of its own, on the built program.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { join } from 'node:path'

const ALL = [
  'delegation',
  'messages',
  'chunks',
  'crowd',
  'command',
  'canvas',
  'start',
  'records',
  'ledger',
  'wide',
  'soak',
]
const here = import.meta.dirname
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL

const unknown = names.find((name) => !ALL.includes(name))
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${ALL.join(', ')}.`)
  process.exit(2)
}
if (!existsSync(join(here, 'node_modules'))) {
  const { status } = spawnSync('npm ci --ignore-scripts --no-audit --no-fund', {
    cwd: here,
    shell: true,
    stdio: 'inherit',
  })
  if (status !== 0) process.exit(1)
}

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`)
for (const name of names) {
  if (spawnSync(process.execPath, [join(here, `${name}.ts`)], { stdio: 'inherit' }).status !== 0) process.exitCode = 1
}
