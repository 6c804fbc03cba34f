import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Refusal } from '../../agents/domain/refusal.ts'
import { ELECTRON_FLAGS, electronEnv, hasDisplay, obtainElectron, REPORTED_FAILURE } from '../desktop/runtime.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
/** Electron dies within this time when a library, its sandbox or the display is missing. */
const START_MS = 10_000

/** Opens the window or, where there can be none, offers the same in a browser. */
export async function openCommand(team: string | undefined, options: { data?: string }): Promise<void> {
  if (team && !existsSync(team)) {
    throw new Refusal('not-found', `"${team}" is neither a team file nor a command. See switchboard --help.`)
  }
  const obstacle = await runWindow(team, options.data)
  if (!obstacle) return
  console.error(`${obstacle}, so Switchboard will run in a browser instead.`)
  const { serveCommand } = await import('./commands/serve.ts')
  await serveCommand(undefined, { data: options.data, show: team && resolve(team) })
}

/** Lasts as long as the window. Gives the reason if it could not open. */
async function runWindow(team: string | undefined, data: string | undefined): Promise<string | undefined> {
  if (!hasDisplay()) return 'There is no display'
  // The desktop app's own command names the app.
  const app = process.env.SWITCHBOARD_APP
  const electron = app || obtainElectron()
  if (!electron) return 'Electron’s binary could not be had'

  const args = app ? [...ELECTRON_FLAGS] : [...ELECTRON_FLAGS, join(import.meta.dirname, 'desktop.js')]
  if (data) args.push(`--data=${resolve(data)}`)
  if (team) args.push(resolve(team))
  const startedAt = performance.now()
  const child = spawn(electron, args, { stdio: 'inherit', env: electronEnv() })
  const passOn = (signal: NodeJS.Signals) => child.kill(signal)
  for (const signal of SIGNALS) process.on(signal, passOn)
  const [status] = await once(child, 'exit').catch(() => [1])
  for (const signal of SIGNALS) process.off(signal, passOn)

  const crashed = status !== 0 && status !== REPORTED_FAILURE && !child.killed
  if (crashed && performance.now() - startedAt < START_MS) return 'Electron could not open a window'
  process.exitCode = status === 0 ? 0 : 1
  return undefined
}
