import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { root } from '../../scripts/out-dir.js'
import { a2aClient } from './a2a-client.ts'
import { startChild } from './child.ts'
import { instructionsOf, MODEL, WORKERS } from './job.ts'

export const BIN = join(root, 'bin/switchboard.js')
const PLENTY_USD = 1_000_000
/** One caller may have this many requests open. */
const IN_FLIGHT = 256

/** A team's folder with a data folder in it, and the built command line on those. */
export function scratchTeam(team, files = {}) {
  const dir = mkdtempDisposableSync(join(tmpdir(), 'switchboard-bench-'))
  const path = join(dir.path, 'team.yaml')
  const data = join(dir.path, 'data')
  writeFileSync(path, JSON.stringify({ switchboard: 1, name: 'Bench', ...team }))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir.path, name), text)
  const cli = (...args) =>
    execFileSync(process.execPath, [BIN, '--data', data, ...args], {
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 30,
    })
  return { dir: dir.path, path, data, cli, [Symbol.dispose]: dir.remove }
}

/** `switchboard serve` as it is shipped: on a database file, with tokens, budgets, journal and ledger. */
export async function serveTeam(team, { files = {}, atOnce = 1 } = {}) {
  const scratch = scratchTeam(team, files)
  const { cli, path, data } = scratch
  cli('cap', String(PLENTY_USD))
  const tokens = Array.from({ length: Math.ceil(atOnce / IN_FLIGHT) }, (_, n) =>
    cli('token', 'add', `bench-${n}`, '--budget', String(PLENTY_USD)).trim(),
  )
  const execArgv = ['--import', import.meta.resolve('./probe.ts'), ...(process.env.BENCH_NODE_ARGS?.split(' ') ?? [])]
  const args = ['serve', path, '--data', data, '--port', '0', '--json', '--trust']
  const child = await startChild(BIN, args, { execArgv, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] })
  const { url } = JSON.parse((await once(child.process.stdout, 'data'))[0])
  const client = a2aClient(`${url}/a2a`, tokens)
  return {
    ...scratch,
    ...client,
    url,
    tokens,
    peakMb: () => child.call('peakMb'),
    async [Symbol.asyncDispose]() {
      await client.close()
      await child[Symbol.asyncDispose]()
      scratch[Symbol.dispose]()
    },
  }
}

export function managerTeam(baseUrl) {
  const agent = (id) => ({ model: 'bench', instructions: instructionsOf(id), wallet: { budget: PLENTY_USD } })
  return {
    models: { bench: { provider: 'openai-compatible', id: MODEL, baseUrl, price: { input: 3, output: 15 } } },
    agents: {
      manager: { ...agent('manager'), connections: WORKERS },
      ...Object.fromEntries(WORKERS.map((id) => [id, agent(id)])),
    },
  }
}

/** The calls that have a receipt. */
export function receiptsOf({ cli, path }) {
  return Object.values(JSON.parse(cli('ledger', path, '--json')).agents).reduce((sum, { calls }) => sum + calls, 0)
}
