import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'

function findUp(name: string, dir: string): string {
  const found = join(dir, name)
  if (existsSync(found)) return found
  if (dirname(dir) === dir) throw new Error(`The installation is incomplete: ${name} is missing`)
  return findUp(name, dirname(dir))
}

/** Only Electron can read the desktop app's archive. What other programs need of it is also in a folder beside it. */
const HERE = import.meta.dirname.replace(/app\.asar(?=[\\/]out[\\/]main$)/, 'app.asar.unpacked')

/** The folder of package.json, from the source and from the build alike. */
export const PACKAGE_ROOT = dirname(findUp('package.json', HERE))

export const EXAMPLES_DIR = join(PACKAGE_ROOT, 'resources', 'teams')

/** The entry of a child process: its source, or its file in the build. */
function processEntry(folder: string, name: string): string {
  return import.meta.filename.endsWith('.ts')
    ? join(PACKAGE_ROOT, 'agents', folder, `${name}.ts`)
    : findUp(`${name}.js`, HERE)
}

export const SKILL_PROCESS = processEntry('skills', 'skill-process')
export const MODEL_PROCESS = processEntry('builtin', 'model-process')
export const INDEX_PROCESS = processEntry('wire', 'wire-index-process')
