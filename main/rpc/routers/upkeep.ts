import { existsSync } from 'node:fs'
import { implement } from '@orpc/server'
import { messageOf, Refusal } from '../../../agents/domain/refusal.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { upkeepContract } from '../contracts/upkeep.ts'
import type { Host } from '../host.ts'

export function upkeepRouter(workbench: Workbench, host: Host) {
  const { teams, upkeep, wire } = workbench
  const os = implement(upkeepContract)
  return {
    versions: os.versions.handler(({ input }) => teams.versions(input.path)),
    goneTeams: os.goneTeams.handler(() => teams.history.paths().filter((path) => !existsSync(path))),
    versionTexts: os.versionTexts.handler(({ input }) => teams.history.texts(input.path, input.id)),
    restoreVersion: os.restoreVersion.handler(({ input }) => teams.restore(input.path, input.id)),
    prunedAt: os.prunedAt.handler(({ input }) => wire.prunedAt(input.runId)),
    size: os.size.handler(() => upkeep.size()),
    progress: os.progress.handler(() => upkeep.progress),
    backUp: os.backUp.handler(async ({ input }) => {
      const file = input.file ?? (await host.pick?.('new-backup'))
      // The system's dialog has already asked whether to replace a file.
      return file ? upkeep.backUp(file, input.file === undefined) : null
    }),
    planRestore: os.planRestore.handler(async ({ input }) => {
      const file = input.file ?? (await host.pick?.('backup'))
      return file ? upkeep.planRestore(file) : null
    }),
    restore: os.restore.handler(async ({ input }) => {
      let closed = false
      async function close(): Promise<void> {
        if (workbench.busy)
          throw new Refusal('conflict', 'A run is still working. Stop it or let it end, then restore.')
        closed = true
        await host.serving.close()
        await workbench.close()
      }
      try {
        return { keptIn: await upkeep.restore(input.file, close) }
      } catch (error) {
        if (!closed) throw error
        return { failure: messageOf(error) }
      }
    }),
    prune: os.prune.handler(({ input }) => upkeep.prune(input.before, input.dryRun)),
  }
}
