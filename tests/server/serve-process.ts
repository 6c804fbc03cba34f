import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { root } from '../../scripts/out-dir.js'

export const BIN = join(root, 'bin', 'switchboard.js')

export interface Launch {
  team?: string
  env?: Record<string, string>
}

/** The built `switchboard serve`, on a free port unless one is given. */
export async function serve(dataDir: string, { team, env, port = 0 }: Launch & { port?: number } = {}) {
  const args = [BIN, 'serve', ...(team ? [team] : []), '--data', dataDir, '--port', String(port), '--json']
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(child, 'exit')
  for await (const line of createInterface(child.stdout)) {
    const { url, link }: { url: string; link: string } = JSON.parse(line)
    async function stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal)
      const [status] = await exited
      return status
    }
    return { url, link, stop }
  }
  throw new Error(`switchboard serve ended with status ${(await exited)[0]} before it was ready`)
}
