import { resolve } from 'node:path'
import type { Keychain } from '../agents/store/secrets.ts'
import { Workbench } from '../agents/workbench.ts'
import { defaultDataDir } from './data-dir.ts'
import { EXAMPLES_DIR, INDEX_PROCESS, MODEL_PROCESS, SKILL_PROCESS } from './paths.ts'

const asNode = (entry: string) => ({ command: process.execPath, args: [entry], env: { ELECTRON_RUN_AS_NODE: '1' } })

export { defaultDataDir }

export function openWorkbench({ dataDir, keychain }: { dataDir?: string; keychain?: Keychain }): Workbench {
  return new Workbench({
    dataDir: resolve(dataDir ?? defaultDataDir()),
    examplesDir: EXAMPLES_DIR,
    skillProcess: asNode(SKILL_PROCESS),
    modelProcess: asNode(MODEL_PROCESS),
    indexProcess: asNode(INDEX_PROCESS),
    env: process.env,
    keychain,
  })
}
