import { resolve } from 'node:path'
import envPaths from 'env-paths'
import type { Keychain } from '../agents/store/secrets.ts'
import { Workbench } from '../agents/workbench.ts'
import { EXAMPLES_DIR, INDEX_PROCESS, MODEL_PROCESS, SKILL_PROCESS } from './paths.ts'

const asNode = (entry: string) => ({ command: process.execPath, args: [entry], env: { ELECTRON_RUN_AS_NODE: '1' } })

export function defaultDataDir(): string {
  return process.env.SWITCHBOARD_DATA || envPaths('switchboard', { suffix: '' }).data
}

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
