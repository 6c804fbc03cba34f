import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { stringify } from 'yaml'
import { openWorkbench } from '../../main/open-workbench.ts'
import { PACKAGE_ROOT } from '../../main/paths.ts'
import { startHostile } from './hostile.ts'

/** SWITCHBOARD_TEST_LIMITS=all adds the slow cases, and prints what each took. */
export const ALL = process.env.SWITCHBOARD_TEST_LIMITS === 'all'
export const CAPPED = ['--max-old-space-size=512', join(PACKAGE_ROOT, 'main/cli/main.ts')]
const LIFE_MS = ALL ? 900_000 : 120_000

const COUNTING = 'with recursive n(i) as (select 1 union all select i + 1 from n)'
const skilled = (skill) => ({ model: 'none', skills: [{ id: 'it', patterns: ['{what}'], ...skill }] })
const querying = (sql, timeoutSeconds = 60) => skilled({ query: { tables: { t: 't.csv' }, sql }, timeoutSeconds })

const teamFor = (url, limits) => ({
  switchboard: 1,
  name: 'Limits',
  limits,
  models: { hostile: { provider: 'openai-compatible', id: 'hostile', baseUrl: `${url}/v1` } },
  tools: { hostile: { kind: 'mcp', url: `${url}/mcp` } },
  agents: {
    model: { model: 'hostile' },
    form: { model: 'hostile', output: { type: 'object' } },
    remote: { url: `${url}/card.json` },
    'deep-card': { url: `${url}/cards/deep.json` },
    'endless-card': { url: `${url}/cards/endless.json` },
    tool: { ...skilled({ tool: { name: 'hostile.give', args: { what: '{{what}}' } } }), tools: ['hostile'] },
    module: skilled({ module: 'm.mjs' }),
    'hasty-module': skilled({ module: 'm.mjs', timeoutSeconds: 0.3 }),
    'sql-time': querying(`${COUNTING} select count(*) from n`, 0.3),
    'sql-rows': querying(`${COUNTING} select i from n`),
    'sql-memory': querying(`${COUNTING} select zeroblob(1000000) || i as b from n order by i desc`),
  },
})

export const sending = (text, method = 'SendMessage') => ({
  jsonrpc: '2.0',
  id: 1,
  method,
  params: { message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }] } },
})

/** A real `serve` under a cap on its heap and its life, whose team's other ends are all hostile. */
export async function startCapped(limits = {}) {
  const hostile = await startHostile()
  const dir = mkdtempSync(join(tmpdir(), 'switchboard-'))
  const [path, dataDir] = [join(dir, 'team.yaml'), join(dir, 'data')]
  writeFileSync(path, stringify(teamFor(hostile.url, limits)))
  writeFileSync(join(dir, 't.csv'), 'a\n1\n')
  copyFileSync(join(import.meta.dirname, 'hostile-module.mjs'), join(dir, 'm.mjs'))
  const workbench = openWorkbench({ dataDir })
  const [token, healthyToken] = ['rough', 'healthy'].map((name) => workbench.callers.add(name))
  await workbench.close()

  const args = [...CAPPED, 'serve', path, '--data', dataDir, '--port', '0', '--grpc-port', '0', '--trust', '--json']
  const child = spawn(process.execPath, args, {
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: LIFE_MS,
    killSignal: 'SIGKILL',
  })
  const exited = once(child, 'exit')
  const { value: ready } = await createInterface(child.stdout)[Symbol.asyncIterator]().next()
  const { url, grpcAddress } = JSON.parse(ready)

  const post = (address, body, bearer = token) =>
    fetch(url + address, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${bearer}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    })
  /** The task's state and reason. It is followed by a stream, whose keep-alives outlast a client's patience. */
  const ask = async (agent, text, bearer = token) => {
    const response = await post(`/agents/${agent}/a2a`, sending(text, 'SendStreamingMessage'), bearer)
    let tail = ''
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) tail = (tail + piece).slice(-50_000)
    const { status } = JSON.parse(tail.slice(tail.lastIndexOf('\ndata: ') + 7)).result.statusUpdate
    return `${status.state} ${status.message?.parts[0].text ?? ''}`
  }

  /** Does the work while another caller's runs go on, one after another, and one more afterwards. */
  async function beside(name, work) {
    const startedAt = performance.now()
    let [isOver, worstMs] = [false, 0]
    const healthy = async () => {
      for (let isLast = false; !isLast; await (isOver || sleep(20))) {
        isLast = isOver
        const sentAt = performance.now()
        expect(await ask('model', 'fine', healthyToken)).toMatch('COMPLETED')
        worstMs = Math.max(worstMs, performance.now() - sentAt)
      }
    }
    const [outcome] = await Promise.all([work().finally(() => (isOver = true)), healthy()])
    if (ALL && process.platform === 'linux') {
      const [, kB] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))
      const took = Math.round(performance.now() - startedAt)
      console.log(
        `${name}: ${took} ms; slowest healthy run ${Math.round(worstMs)} ms; peak so far ${Math.round(+kB / 1000)} MB`,
      )
    }
    return outcome
  }

  async function close() {
    child.kill('SIGKILL')
    await exited
    hostile.close()
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 })
  }
  return { url, grpcAddress, token, dir, hostile, post, ask, beside, close }
}
