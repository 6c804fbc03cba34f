import { implement } from '@orpc/server'
import type { TeamFile } from '../../../agents/domain/team-file.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { teamsContract } from '../contracts/teams.ts'
import { batches } from '../feed.ts'
import type { Host } from '../host.ts'

export function teamsRouter({ teams }: Workbench, host: Host) {
  const os = implement(teamsContract)
  return {
    list: os.list.handler(() => teams.list()),
    open: os.open.handler(({ input }) => {
      const file = teams.open(input.path)
      host.startPath = undefined
      return file
    }),
    create: os.create.handler(({ input }) => teams.create(input.name)),
    save: os.save.handler(({ input }) => teams.save(input.path, input.doc, input.revision)),
    watch: os.watch.handler(async function* ({ input, signal }) {
      for await (const files of batches<TeamFile>((push) => teams.watch(input.path, push), 0, signal)) {
        yield* files.slice(-1)
      }
    }),
    consent: os.consent.handler(({ input }) => teams.consent(input.path, input.items)),
    forget: os.forget.handler(({ input }) => teams.forget(input.path)),
    pick: os.pick.handler(() => host.pick?.('team') ?? null),
  }
}
