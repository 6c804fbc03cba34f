import { implement, ORPCError } from '@orpc/server'
import { Refusal } from '../../../agents/domain/refusal.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { runFilesContract } from '../contracts/run-files.ts'

export function runFilesRouter({ runFiles, runs }: Workbench) {
  const os = implement(runFilesContract)
  return {
    export: os.export.handler(async function* ({ input }) {
      try {
        yield* runFiles.export(input.runId)
      } catch (error) {
        // A stream's refusal comes after its call has returned, and so past the router's translation.
        throw error instanceof Refusal ? new ORPCError(error.code, { message: error.message, status: 400 }) : error
      }
    }),
    import: os.import.handler(({ input }) => runFiles.import(input)),
    list: os.list.handler(({ input }) =>
      runs.list({ ...input, imported: true }).map((run) => runFiles.withStatedCost(run)),
    ),
  }
}
