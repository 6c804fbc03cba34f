import { eventIterator, oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { RunListing } from '../../../agents/domain/reports.ts'
import type { ImportResult } from '../../../agents/domain/run-file.ts'

export const runFilesContract = {
  /** The text of the run's file, in pieces. */
  export: oc.input(z.object({ runId: z.string() })).output(type<AsyncIteratorObject<string>>()),
  /** Takes the text of a file, in pieces. */
  import: oc.input(eventIterator(z.string())).output(type<ImportResult>()),
  /** The imported runs of every team, last imported first, each with the cost that its file states. */
  list: oc
    .input(z.object({ before: z.string().optional(), limit: z.int().min(1).max(1000) }))
    .output(type<RunListing[]>()),
}
