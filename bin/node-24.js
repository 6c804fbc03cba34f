import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fetchOnce } from './fetch-once.js'

const PROGRAM = join('bin', process.platform === 'win32' ? 'node.exe' : 'node')

/**
 * A clone has Node 24 among its development dependencies, and the desktop app carries it in the same place.
 * @param {string} root
 */
export function ownNode(root) {
  const path = join(root, 'node_modules', 'node', PROGRAM)
  return existsSync(path) ? path : undefined
}

/** From the package that `node` itself would install, which needs no install script. */
export function fetchedNode() {
  const system = `${process.platform.replace('win32', 'win')}-${process.arch}`
  const name = system === 'darwin-arm64' ? `node-bin-${system}` : `node-${system}`
  const folder = fetchOnce(name, '24', `Switchboard needs Node 24, and this is ${process.version}. Fetching it, once…`)
  return folder && join(folder, PROGRAM)
}
