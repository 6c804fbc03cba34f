import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'

function findUp(name: string, dir: string): string {
  const found = join(dir, name)
  if (existsSync(found)) return found
  if (dirname(dir) === dir) throw new Error(`The installation is incomplete: ${name} is missing`)
  return findUp(name, dirname(dir))
}

/** The folder of package.json, from the source and from the build alike. */
export const PACKAGE_ROOT = dirname(findUp('package.json', import.meta.dirname))

export const EXAMPLES_DIR = join(PACKAGE_ROOT, 'resources', 'teams')

export const SKILL_PROCESS = import.meta.filename.endsWith('.ts')
  ? join(PACKAGE_ROOT, 'agents', 'skills', 'skill-process.ts')
  : findUp('skill-process.js', import.meta.dirname)
