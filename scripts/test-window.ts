// Runs the window journeys in the best host that this machine has. Arguments go to Playwright.
// With SWITCHBOARD_TEST_HOST set to electron or chromium, it runs them there or fails.
// With --packaged, it runs those that suit the app in dist.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { ELECTRON_FLAGS, electronEnv, hasDisplay, obtainElectron } from '../main/desktop/runtime.ts'
import { findChromium, onPath } from './find-program.ts'

function whyNotElectron(): string | undefined {
  if (!hasDisplay() && !onPath('xvfb-run')) return 'there is neither a display nor xvfb-run'
  const electron = obtainElectron()
  if (!electron) return 'its binary could not be had'
  const { status } = spawnSync(electron, [...ELECTRON_FLAGS, '--version'], { env: electronEnv(), timeout: 20_000 })
  return status === 0 ? undefined : 'it lacks a system library, or may not make its sandbox'
}

const HOSTS = { electron: 'Electron', chromium: 'Chromium', packaged: 'the packaged app' }

function runIn(host: keyof typeof HOSTS): never {
  console.log(`Running the window journeys in ${HOSTS[host]}.`)
  const given = process.argv.slice(2).filter((word) => word !== '--packaged')
  const playwright = [fileURLToPath(import.meta.resolve('@playwright/test/cli')), 'test', ...given]
  const [program, args] =
    host !== 'chromium' && !hasDisplay()
      ? ['xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', process.execPath, ...playwright]]
      : [process.execPath, playwright]
  const env = { ...process.env, SWITCHBOARD_TEST_HOST: host }
  process.exit(spawnSync(program, args, { stdio: 'inherit', env }).status ?? 1)
}

if (process.argv.includes('--packaged')) runIn('packaged')

const required = process.env.SWITCHBOARD_TEST_HOST

if (required !== 'chromium') {
  const obstacle = whyNotElectron()
  if (!obstacle) runIn('electron')
  console.log(`The window journeys cannot run in Electron: ${obstacle}.`)
  if (required) process.exit(1)
}
if (findChromium()) runIn('chromium')
console.log('SKIPPED the window journeys: no Chromium was found. Install one, or set CHROME_PATH to its program.')
process.exit(required ? 1 : 0)
