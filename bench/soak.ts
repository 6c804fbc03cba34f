// node bench/soak.ts [TASKS] [PAUSED] [engine|serve]. Each case has a process of its own, whose memory is read after a collection.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { startModelServer } from '../tests/support/model-server.ts'

const TASKS = Number(process.argv[2] ?? 100_000)
const PAUSED = Number(process.argv[3] ?? 10_000)
const HOSTS = process.argv[4] ? [process.argv[4]] : ['engine', 'serve']
const SAMPLES = 10
const AT_ONCE = 32
const WARM_UP_RUNS = 2000
/** A manager's task, one that a model answers and three that a skill does. */
const TASKS_PER_RUN = 5
const GOAL = { growthMb: 5, pausedMb: 20 }

const model = await startModelServer(({ system, results }) => {
  const calls = ['writer', 'echo', 'echo', 'echo'].map(
    (agent) => [`ask_${agent}`, { message: 'Go' }] as [string, object],
  )
  if (system.startsWith('asker')) return { calls: [['request_input', { question: 'Which one?' }]] }
  return system.startsWith('manager') && results.length === 0 ? { calls } : { text: 'A few streamed words' }
})
const wallet = { budget: 10_000 }
const thinks = (instructions: string) => ({ model: 'test', instructions, wallet })
const team = {
  switchboard: 1,
  name: 'Soak',
  models: { test: model.model },
  agents: {
    manager: { ...thinks('manager'), connections: ['writer', 'echo'] },
    writer: { ...thinks('writer'), fee: 0.001 },
    echo: { model: 'none', skills: [{ id: 'echo', patterns: ['{text}'], reply: '{{text}}' }] },
    asker: thinks('asker'),
  },
}

type Memory = { heapMb: number; rssMb: number }

async function openHost(how: string) {
  const dir = mkdtempSync(join(tmpdir(), 'switchboard-soak-'))
  writeFileSync(join(dir, 'team.json'), JSON.stringify(team))
  const child = fork(join(import.meta.dirname, 'soak-host.ts'), [how, dir], {
    execArgv: ['--expose-gc'],
    stdio: 'pipe',
  })
  child.stderr?.pipe(process.stderr)
  const ask = async (request: object) => {
    child.send(request)
    return (await once(child, 'message'))[0]
  }
  const [{ token }] = await once(child, 'message')
  const url = how === 'serve' && child.stdout && JSON.parse(String(await once(child.stdout, 'data'))).url

  async function call(agent: string, state: string): Promise<void> {
    const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text: 'Go' }] }
    const response = await fetch(`${url}/agents/${agent}/a2a`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'a2a-version': '1.0', authorization: `Bearer ${token}` },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendStreamingMessage', params: { message } }),
    })
    const text = await response.text()
    if (!text.includes(`TASK_STATE_${state.toUpperCase().replace('-', '_')}`)) throw new Error(text)
  }

  return {
    async run(runs: number, agent = 'manager', state = 'completed'): Promise<Memory> {
      let left = runs
      const caller = async () => {
        while (left-- > 0) await call(agent, state)
      }
      if (url) await Promise.all(Array.from({ length: AT_ONCE }, caller))
      model.requests.length = 0
      return ask({ runs: url ? 0 : runs, atOnce: AT_ONCE, agent, state })
    },
    async close() {
      child.kill()
      await once(child, 'exit')
      rmSync(dir, { recursive: true })
    },
  }
}

console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}`)
for (const how of HOSTS) {
  const host = await openHost(how)
  const runs = Math.ceil(TASKS / SAMPLES / TASKS_PER_RUN)
  const samples: Record<string, Memory> = {}
  for (let n = 1; n <= SAMPLES; n++) samples[`${how}, ${n * runs * TASKS_PER_RUN} tasks`] = await host.run(runs)
  await host.close()

  const fresh = await openHost(how)
  const before = await fresh.run(WARM_UP_RUNS)
  const after = await fresh.run(PAUSED, 'asker', 'input-required')
  await fresh.close()
  console.table({ ...samples, [`${how}, warm`]: before, [`${how}, ${PAUSED} paused`]: after })

  const heaps = Object.values(samples).map(({ heapMb }) => heapMb)
  const grows = Math.max(...heaps) - (heaps[0] ?? 0) > GOAL.growthMb
  if (grows || Math.max(after.heapMb - before.heapMb, after.rssMb - before.rssMb) > GOAL.pausedMb) {
    console.error(`The goal is missed: ${JSON.stringify(GOAL)}`)
    process.exitCode = 1
  }
}
model.close()
