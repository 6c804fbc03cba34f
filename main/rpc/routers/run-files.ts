import { implement } from '@orpc/server'
import type { Workbench } from '../../../agents/workbench.ts'
import { runFilesContract } from '../contracts/run-files.ts'

export function runFilesRouter({ runFiles, runs }: Workbench) {
  const os = implement(runFilesContract)
  return {
    export: os.export.handler(async function* ({ input }) {
      yield* runFiles.export(input.runId)
    }),
    import: os.import.handler(({ input }) => runFiles.import(input)),
    list: os.list.handler(({ input }) =>
      runs.list({ ...input, imported: true }).map((run) => runFiles.withStatedCost(run)),
    ),
  }
}
