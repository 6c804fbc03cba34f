// Finds Electron from plain Node, for the command line and the tests.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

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
  return env
}

/** The path of Electron's binary, if it is on this machine. */
export function installedElectron(): string | undefined {
  const home = packageDir()
  const pathFile = home && join(home, 'path.txt')
  const name = pathFile && existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron'
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH || (home && join(home, 'dist'))
  return dist && existsSync(join(dist, name)) ? join(dist, name) : undefined
}

/** The same, but downloads the binary if need be: Electron's package comes without it. */
export function obtainElectron(): string | undefined {
  const home = packageDir()
  if (home && !installedElectron() && !process.env.ELECTRON_OVERRIDE_DIST_PATH) {
    console.error('Downloading Electron, which is needed only once…')
    const { status, stderr } = spawnSync(process.execPath, [join(home, 'install.js')], {
      stdio: ['ignore', 2, 'pipe'],
      encoding: 'utf8',
    })
    if (status !== 0) console.error(`The download failed: ${stderr.trim().split('\n')[0]}`)
  }
  return installedElectron()
}

function packageDir(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  } catch {
    return undefined
  }
}
