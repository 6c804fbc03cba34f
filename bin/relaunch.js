import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { isatty } from 'node:tty'
import { root } from '../scripts/out-dir.js'
import { fetchedNode, ownNode } from './node-24.js'

/** Runs this command again under Node 24, and ends as that does. */
export function relaunch() {
  const node = process.env.SWITCHBOARD_RELAUNCHED ? undefined : (ownNode(root) ?? fetchedNode())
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
