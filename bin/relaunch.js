import { spawn, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants, tmpdir } from 'node:os'
import { join } from 'node:path'
import { isatty } from 'node:tty'
import { root } from '../scripts/out-dir.js'

/** Runs this command again under Node 24, and ends as that does. */
export function relaunch() {
  const node = process.env.SWITCHBOARD_RELAUNCHED ? undefined : (ownNode() ?? fetchedNode())
  if (!node) {
    console.error(`Switchboard needs Node 24, and this is ${process.version}. Install Node 24 or later.`)
    process.exit(1)
  }
  const child = spawn(node, process.argv.slice(1), {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, SWITCHBOARD_RELAUNCHED: '1' },
  })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    // A terminal gives Ctrl+C to both processes, and a second one would read as "quit at once".
    process.on(signal, () => (signal === 'SIGINT' && isatty(0)) || child.kill(signal))
  }
  child.on('exit', (status, signal) => {
    if (!signal) process.exit(status)
    process.exitCode = 128 + constants.signals[signal]
    process.removeAllListeners(signal).kill(process.pid, signal)
  })
}

/** A clone has Node 24 among its development dependencies. */
function ownNode() {
  const path = join(root, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node')
  return existsSync(path) ? path : undefined
}

function fetchedNode() {
  console.error(`Switchboard needs Node 24, and this is ${process.version}. Running it with “npm exec node@24”.`)
  // Away from the user's project, whose own settings and packages have no say in this.
  const found = spawnSync('npm exec --yes --loglevel=error --package=node@24 -- node -p process.execPath', {
    cwd: tmpdir(),
    shell: true,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  return found.status === 0 ? found.stdout.trim().split('\n').at(-1) : undefined
}
