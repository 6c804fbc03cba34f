import { spawn } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { createRouterClient } from '@orpc/server'
import { expect, onTestFinished, test, vi } from 'vitest'
import { toolsRouter } from '../../main/rpc/routers/tools.ts'
import { PATIENCE } from '../support/desk.ts'
import { listen, toolDesk } from './tool-desk.ts'

const here = (name) => join(import.meta.dirname, name)
const EVERYTHING = here('../../node_modules/@modelcontextprotocol/server-everything/dist/index.js')
// An allow-list: one of its other tools fetches a public address.
const permissions = { '*': 'off', echo: 'allow', 'get-sum': 'allow', 'get-env': 'allow', 'get-tiny-image': 'allow' }
const frail = (more = {}) => ({ kind: 'mcp', command: process.execPath, args: [here('frail-server.mjs')], ...more })
const logOf = ({ dir }) => readFileSync(join(dir, 'log.txt'), 'utf8').trim().split('\n')
const api = (desk) => createRouterClient(toolsRouter(desk.workbench, {}))

async function everythingOverHttp(port = '0') {
  const args = ['--import', here('loopback-only.mjs'), EVERYTHING, 'streamableHttp']
  const child = spawn(process.execPath, args, { env: { PORT: port }, stdio: ['ignore', 'pipe', 'ignore'] })
  onTestFinished(() => void child.kill('SIGKILL'))
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith('port ')) return { child, port: line.slice(5) }
  }
}

test('an agent uses server-everything over stdio, which sees and leaks no secret', async () => {
  vi.stubEnv('UNRELATED', 'not-for-servers')
  onTestFinished(() => void vi.unstubAllEnvs())
  const env = { API_TOKEN: `\${MY_TOKEN}`, OTHER_KEY: `\${secret:OTHER}`, LEVEL: 3 }
  const all = { kind: 'mcp', command: process.execPath, args: [EVERYTHING, 'stdio'], env, permissions }
  const desk = await toolDesk({ all }, { env: { MY_TOKEN: 'hunter2-"quoted"' } })
  const calls = [
    ['all_get-sum', { a: 2, b: 3 }],
    ['all_get-env', {}],
    ['all_get-tiny-image', {}],
    ['all_get-sum', { a: 'two' }],
  ]
  const paused = await desk.call(calls)
  expect(paused.waiting[0].wait).toMatchObject({ kind: 'credential', question: expect.stringContaining('OTHER') })
  desk.workbench.secrets.set(paused.waiting[0].wait.origin, 'swordfish-99')
  expect((await desk.resume(paused.runId)).state).toBe('completed')

  const [sum, seen, image, slip] = desk.results()
  expect(desk.server.requests[0].tools.filter((name) => name.startsWith('all_'))).toHaveLength(4)
  expect(sum).toMatch(/<quoted from="all">\n.*is 5/)
  expect(seen).toMatch(/"API_TOKEN": "\[removed\]",\s+"OTHER_KEY": "\[removed\]",\s+"LEVEL": "3"/)
  expect(image).toContain('get-tiny-image.png')
  expect(slip).toContain('a must be number')
  expect(desk.sql('select 1 from files')).toHaveLength(1)
  expect(desk.journal()).not.toMatch(/hunter2|swordfish|not-for-servers/)
})

test('an agent uses server-everything over HTTP, also after it has restarted', async () => {
  const { child, port } = await everythingOverHttp()
  const desk = await toolDesk({ all: { kind: 'mcp', url: `http://127.0.0.1:${port}/mcp`, permissions } })
  await desk.call([['all_echo', { message: 'one' }]])
  expect(desk.results()[0]).toContain('Echo: one')
  await new Promise((ended) => child.once('exit', ended).kill('SIGKILL'))
  await everythingOverHttp(port)
  await desk.call([['all_echo', { message: 'two' }]])
  expect(desk.results()[0]).toContain('Echo: two')
})

test('a server is shared, reported and started again when it dies, and ended on close', async () => {
  const crm = frail({ env: { TOKEN: `\${T}` }, permissions: { '*': 'allow' } })
  const desk = await toolDesk({ crm }, { env: { T: 'hunter2-token' } })
  await desk.call([['crm_pid', {}]])
  const run = await desk.call([['crm_die', {}]], [['crm_pid', {}]])
  expect(desk.results()[0]).toMatch(/stopped during a call.*Out of cheese, with \[removed\]/s)
  expect(desk.notes(run)).toEqual([expect.stringContaining('Out of cheese')])
  expect(logOf(desk)).toEqual(['start', 'pid', 'die', 'start', 'pid'])
  const pid = Number(/pid (\d+)/.exec(desk.results()[1])[1])
  await desk.workbench.close()
  expect(() => process.kill(pid, 0)).toThrow('ESRCH')
})

test('a changing call asks first, and asks again if it was cut off', async () => {
  const desk = await toolDesk({ crm: frail() })
  const { runId, waiting } = await desk.call([['crm_hang', {}]])
  await desk.workbench.runs.answer(waiting[0].id, { kind: 'approve' })
  await vi.waitFor(() => expect(logOf(desk)).toContain('hang'), PATIENCE)
  await desk.restart()
  writeFileSync(join(desk.dir, 'go'), '')
  const resumed = await desk.resume(runId)
  expect(resumed.waiting[0].wait.question).toContain('cut off')
  expect(logOf(desk).filter((line) => line === 'hang')).toHaveLength(1)
  expect((await desk.answer(resumed.waiting[0], { kind: 'approve' })).state).toBe('completed')
  expect(logOf(desk).filter((line) => line === 'hang')).toHaveLength(2)
})

test('a slow call, a missing command and a refused token each get a plain message', async () => {
  const tokens = []
  const { url } = await listen((request, response) => {
    tokens.push(request.headers.authorization)
    response.writeHead(401).end(`Bad ${request.headers.authorization}`)
  })
  const tools = {
    slow: frail({ timeoutSeconds: 0.2, permissions: { hang: 'allow' } }),
    gone: { kind: 'mcp', command: 'switchboard-no-such-command' },
    shut: { kind: 'mcp', url, headers: { Authorization: `Bearer \${T}` } },
  }
  const desk = await toolDesk(tools, { env: { T: 'hunter2-token' } })
  const run = await desk.call([['slow_hang', {}]])
  expect(desk.notes(run)).toEqual(
    ['there is no command', 'refused its credentials', 'no result within 0.2 s'].map((text) =>
      expect.stringContaining(text),
    ),
  )
  expect(tokens[0]).toBe('Bearer hunter2-token')
  expect(desk.journal()).not.toContain('hunter2')
})

test('nothing starts before consent, and a secret is kept for one server only', async () => {
  const desk = await toolDesk({ crm: frail({ env: { TOKEN: `\${secret:TOKEN}` }, permissions: { die: 'off' } }) })
  const tool = { path: desk.path, tool: 'crm' }
  await api(desk).setSecret({ ...tool, name: 'TOKEN', value: 'hunter2-token' })
  expect(await api(desk).secrets(tool)).toEqual([{ name: 'TOKEN', source: 'keychain', isSet: true }])
  await expect(api(desk).operations(tool)).rejects.toMatchObject({ code: 'needs-consent' })
  await expect(api(desk).test(tool)).rejects.toMatchObject({ code: 'needs-consent' })
  expect(existsSync(join(desk.dir, 'log.txt'))).toBe(false)
  desk.load()
  expect((await api(desk).operations(tool)).map(({ permission }) => permission)).toEqual(['ask', 'off', 'ask'])
  expect(await api(desk).test(tool)).toBe('frail answers, and has 3 tools.')
  desk.team.tools.crm.args.push('--other')
  desk.save()
  expect(await api(desk).secrets(tool)).toMatchObject([{ isSet: false }])
})
