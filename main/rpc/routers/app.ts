import { implement } from '@orpc/server'
import type { Workbench } from '../../../agents/workbench.ts'
import { appContract } from '../contracts/app.ts'
import type { Host } from '../host.ts'

export function appRouter({ dataDir, secrets, teams }: Workbench, host: Host) {
  const os = implement(appContract)
  return {
    info: os.info.handler(() => {
      const [latest] = teams.list()
      const path = host.startPath ?? latest?.path ?? ''
      return { host: host.kind, dataDir, startPath: path, keychain: secrets.lasting }
    }),
  }
}
