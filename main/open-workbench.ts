import { resolve } from 'node:path'
import type { Keychain } from '../agents/store/secrets.ts'
import { Workbench } from '../agents/workbench.ts'
import { defaultDataDir } from './data-dir.ts'
import { nodeLaunch } from './node-launch.ts'
import { EXAMPLES_DIR, INDEX_PROCESS, MODEL_PROCESS, SKILL_PROCESS } from './paths.ts'
import { adoptShellPath } from './shell-path.ts'

export { defaultDataDir }

export function openWorkbench({ dataDir, keychain }: { dataDir?: string; keychain?: Keychain }): Workbench {
  adoptShellPath().catch(console.error)
  return new Workbench({
    dataDir: resolve(dataDir ?? defaultDataDir()),
    examplesDir: EXAMPLES_DIR,
    skillProcess: nodeLaunch(SKILL_PROCESS),
    modelProcess: nodeLaunch(MODEL_PROCESS),
    indexProcess: nodeLaunch(INDEX_PROCESS),
    env: process.env,
    keychain,
  })
}
