import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { PACKAGE_ROOT } from '../../main/paths.ts'

/** Starts the command line from its source, in a process of its own. */
export function startCli(dataDir, args, env = {}) {
  const child = spawn(process.execPath, [join(PACKAGE_ROOT, 'main/cli/main.ts'), ...args], {
    env: { ...process.env, SWITCHBOARD_DATA: dataDir, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  const done = once(child, 'close').then(([status]) => ({ status, ...output, json: () => JSON.parse(output.stdout) }))
  return { child, output, done }
}

export const cliFor =
  ({ dataDir }) =>
  (...args) =>
    startCli(dataDir, args).done
