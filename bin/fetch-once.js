import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import envPaths from 'env-paths'

/**
 * The folder of a package that is too large to give to everyone. The first use installs it in the user's cache, since
 * Switchboard's own folder may be read-only. Undefined if it cannot be had.
 * @param {string} name
 * @param {string} range
 * @param {string} notice Said before a download.
 */
export function fetchOnce(name, range, notice) {
  const { cache } = envPaths('switchboard', { suffix: '' })
  const home = join(cache, `${name}-${range.replace(/[^\w.]/g, '')}`)
  const folder = join(home, 'node_modules', name)
  if (existsSync(folder)) return folder
  console.error(notice)
  try {
    mkdirSync(cache, { recursive: true })
    install({ [name]: range }, home)
  } catch (error) {
    // Another command may have got there first.
    if (!existsSync(folder)) console.error(`${name} could not be put in ${cache}: ${error.message}`)
  }
  return existsSync(folder) ? folder : undefined
}

/** Into another folder first, so that a download that is cut short never counts as done. */
function install(dependencies, home) {
  const partial = mkdtempSync(`${home}.`)
  try {
    writeFileSync(join(partial, 'package.json'), JSON.stringify({ dependencies }))
    const command = 'npm install --prefix=. --global=false --ignore-scripts --no-audit --no-fund --loglevel=error'
    const { status } = spawnSync(command, { cwd: partial, shell: true, stdio: ['ignore', 'ignore', 'inherit'] })
    if (status !== 0) throw new Error('npm install failed.')
    renameSync(partial, home)
  } finally {
    rmSync(partial, { recursive: true, force: true })
  }
}
