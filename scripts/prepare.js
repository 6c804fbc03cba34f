// Builds the package when npm packs it or installs it from git. Like install.js, it runs on Node 20 with no dependencies.
import { execSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, realpathSync, rmSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './out-dir.js'

const npm = (words, cwd) => execSync(`npm --global=false --prefix=. ${words}`, { cwd, stdio: ['ignore', 2, 2] })

/**
 * In a global install from git, npm prepares its temporary clone by an `npm install` that is global too. That replaces
 * the folder being installed into, with the dependencies already in it, by a link to the clone, which is then deleted.
 */
function folderReplacedByLink() {
  if (!process.env._PACOTE_NO_PREPARE_ || process.env.npm_config_global !== 'true') return undefined
  const folder = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'switchboard')
  return existsSync(folder) && realpathSync(folder) === realpathSync(root) ? folder : undefined
}

const folder = folderReplacedByLink()
if (folder) {
  unlinkSync(folder)
  mkdirSync(folder, { recursive: true })
  // Parts of packages have come through the link, and would pass for whole ones.
  rmSync(join(root, 'node_modules'), { recursive: true, force: true, maxRetries: 5 })
}
npm('run --silent build -- --if-stale', root)
if (folder) {
  for (const name of ['package.json', 'package-lock.json']) copyFileSync(join(root, name), join(folder, name))
  // npm has set `include` to all kinds, which would outweigh `omit`.
  npm('ci --omit=dev --include=optional --ignore-scripts --loglevel=error', folder)
}
