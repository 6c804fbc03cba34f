// Finds Electron from plain Node, for the command line and the tests.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fetchOnce } from '../../bin/fetch-once.js'
import packageJson from '../../package.json' with { type: 'json' }
import { PACKAGE_ROOT } from '../paths.ts'

/** Chromium's sandbox refuses to run as root. */
export const ELECTRON_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : []

/** The exit status of a failure that the app has itself reported, as against one of Electron's. */
export const REPORTED_FAILURE = 70

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/** An editor built on Electron may leave ELECTRON_RUN_AS_NODE set, which would start ours with no window. */
export function electronEnv(): NodeJS.ProcessEnv {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  return { ...env, SWITCHBOARD_NODE: process.execPath }
}

/** The path of Electron's binary, if it is on this machine. `home` is the folder of its package. */
export function installedElectron(home = ownPackage()): string | undefined {
  const pathFile = home && join(home, 'path.txt')
  const name = pathFile && existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron'
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH || (home && join(home, 'dist'))
  return dist && existsSync(join(dist, name)) ? join(dist, name) : undefined
}

/** The same, but downloads what is missing: only a clone has Electron's package, and that comes without the binary. */
export function obtainElectron(): string | undefined {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return installedElectron()
  const home = ownPackage() ?? fetchOnce('electron', packageJson.devDependencies.electron, 'Setting up the window…')
  if (home && !installedElectron(home)) {
    console.error('Downloading Electron, which is needed only once…')
    const { status, stderr } = spawnSync(process.execPath, [join(home, 'install.js')], {
      stdio: ['ignore', 2, 'pipe'],
      encoding: 'utf8',
    })
    if (status !== 0) console.error(`The download failed: ${stderr.trim().split('\n')[0]}`)
  }
  return installedElectron(home)
}

/** Not resolved as an import is: a project that has installed Switchboard may have another Electron of its own. */
function ownPackage(): string | undefined {
  const home = join(PACKAGE_ROOT, 'node_modules', 'electron')
  return existsSync(home) ? home : undefined
}
