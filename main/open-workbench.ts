import { resolve } from 'node:path'
import envPaths from 'env-paths'
import type { Keychain } from '../agents/store/secrets.ts'
import { Workbench } from '../agents/workbench.ts'
import { EXAMPLES_DIR, SKILL_PROCESS } from './paths.ts'

export function defaultDataDir(): string {
  return process.env.SWITCHBOARD_DATA || envPaths('switchboard', { suffix: '' }).data
}

export function openWorkbench({ dataDir, keychain }: { dataDir?: string; keychain?: Keychain }): Workbench {
  return new Workbench({
    dataDir: resolve(dataDir ?? defaultDataDir()),
    examplesDir: EXAMPLES_DIR,
    skillProcess: { command: process.execPath, args: [SKILL_PROCESS], env: { ELECTRON_RUN_AS_NODE: '1' } },
    env: process.env,
    keychain,
  })
}
