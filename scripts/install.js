// Runs before anything is installed, so on Node 20 and with no dependencies. Later scripts get Node 24 from npm.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './out-dir.js'

/** The packages in a lock file. npm keeps one in node_modules too, for those that it has installed. */
function packagesIn(lockFile) {
  const path = join(root, lockFile)
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {}
}

const installed = packagesIn('node_modules/.package-lock.json')
const stale = Object.entries(packagesIn('package-lock.json')).some(
  ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
)

if (stale) {
  console.error('Installing dependencies…')
  // On Node 20 npm would warn of each package that wants a newer one, though they will all run on 24.
  const command = 'npm install --no-save --include=dev --no-audit --no-fund --loglevel=error'
  process.exitCode = spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', 2, 2] }).status ?? 1
}
