import { implement } from '@orpc/server'
import type { Workbench } from '../../../agents/workbench.ts'
import { settingsContract } from '../contracts/settings.ts'

export function settingsRouter({ settings }: Workbench) {
  const os = implement(settingsContract)
  return {
    get: os.get.handler(() => settings.get()),
    set: os.set.handler(({ input }) => settings.set(input)),
  }
}
