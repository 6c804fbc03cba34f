import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { expect, test } from '../window/fixtures.ts'
import { answer, send } from '../window/run-steps.ts'
import { teamFile } from '../window/team-files.ts'
import { packagedApp } from './packaged-app.ts'

const isWindows = process.platform === 'win32'

/** A team of one agent, agreed to. */
async function openAgent(app, agent, { files = {}, env = {}, ...more }) {
  const doc = { switchboard: 1, name: 'Packaged', agents: { clerk: agent }, ...more }
  const { folder, path } = teamFile(app, JSON.stringify(doc))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o755 })
  const page = await app.open({ team: path, env })
  await page.getByRole('button', { name: /^Agree/ }).click()
  return page
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

test('the fuses are set, and the licences are there', async () => {
  const { program, resources } = packagedApp()
  expect(await getCurrentFuseWire(program)).toMatchObject({
    [FuseV1Options.RunAsNode]: FuseState.DISABLE,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: FuseState.DISABLE,
    [FuseV1Options.EnableNodeCliInspectArguments]: FuseState.DISABLE,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: FuseState.DISABLE,
    [FuseV1Options.EnableCookieEncryption]: FuseState.ENABLE,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: FuseState.ENABLE,
    [FuseV1Options.OnlyLoadAppFromAsar]: FuseState.ENABLE,
  })
  const licence = (name) => readFileSync(join(resources, 'licenses', name), 'utf8')
  expect(licence('engine.md')).toContain('## zod')
  expect(licence('window.md')).toContain('## @xyflow/react')
  expect(licence('node.txt')).toContain('Node.js')
})

test('a module skill runs, and it and what it started end when the app is killed', async ({ app }) => {
  const files = {
    'spin.mts': `import { spawn } from 'node:child_process'
      export default async (_: unknown, task) => {
        const { pid } = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)'])
        task.write(\`pids \${process.ppid} \${process.pid} \${pid}.\`)
        await new Promise((go) => setTimeout(go, 500))
        for (;;);
      }`,
  }
  const skills = [{ id: 'spin', patterns: ['spin'], module: 'spin.mts' }]
  const page = await openAgent(app, { model: 'none', skills }, { files })
  await send(page, 'spin')
  await expect(answer(page)).toContainText(/pids [\d ]+\./)
  const [main, ...started] = /pids ([\d ]+)\./
    .exec(await answer(page).innerText())[1]
    .split(' ')
    .map(Number)
  expect(started.map(isAlive)).toEqual([true, true])
  process.kill(main, 'SIGKILL')
  await expect.poll(() => started.map(isAlive)).toEqual([false, false])
})

test('started with no terminal, it finds an MCP server on the PATH of the user’s shell', async ({ app }) => {
  test.skip(isWindows, 'Windows gives every program the whole PATH')
  const folder = join(app.dataDir, 'mine')
  const files = {
    'frail-server': `#!/bin/sh\nexec "${process.execPath}" "${join(import.meta.dirname, '../tools/frail-server.mjs')}"`,
    '.profile': `PATH="${folder}:$PATH"`,
  }
  const tools = { frail: { kind: 'mcp', command: 'frail-server', permissions: { pid: 'allow' } } }
  const skills = [{ id: 'pid', patterns: ['pid'], tool: { name: 'frail.pid' } }]
  // The shell is the one in the user's account, whichever that is.
  for (const name of ['.bash_profile', '.zprofile']) files[name] = files['.profile']
  const env = { TERM: '', PATH: '/usr/bin:/bin', HOME: folder }
  const page = await openAgent(app, { model: 'none', tools: ['frail'], skills }, { files, env, tools })
  await send(page, 'pid')
  await expect(answer(page)).toContainText(/pid \d+/)
})

test('its command line copies an example and runs it', async ({ app }) => {
  const command = join(packagedApp().resources, 'bin', isWindows ? 'switchboard.cmd' : 'switchboard')
  const run = (...args) => {
    const words = [command, ...args, '--data', 'data'].map((word) => (isWindows ? `"${word}"` : word))
    return execFileSync(words[0], words.slice(1), {
      cwd: app.dataDir,
      encoding: 'utf8',
      stdio: 'pipe',
      shell: isWindows,
    })
  }
  run('init', 'invoice-desk')
  expect(run('run', 'invoice-desk/team.yaml', 'aged debt')).toContain('Tidewater Freight')
  const [server] = Object.values(JSON.parse(run('mcp', 'invoice-desk/team.yaml', '--settings')).mcpServers)
  expect([server.command, server.args[0]].map(existsSync)).toEqual([true, true])
})
