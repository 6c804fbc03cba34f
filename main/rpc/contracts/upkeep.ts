import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { TeamFile } from '../../../agents/domain/team-file.ts'
import type {
  BackupReport,
  Progress,
  PruneReport,
  RestorePlan,
  TeamVersionList,
} from '../../../agents/domain/upkeep.ts'

const path = z.string().min(1).max(4096)
const version = z.object({ path, id: z.int() })

export const upkeepContract = {
  /** Newest first. The file may be broken or gone. */
  versions: oc.input(z.object({ path })).output(type<TeamVersionList>()),
  /** The paths that have versions but no file any more. */
  goneTeams: oc.output(type<string[]>()),
  versionTexts: oc.input(version).output(type<{ text: string; before: string }>()),
  restoreVersion: oc.input(version).output(type<TeamFile>()),
  prunedAt: oc.input(z.object({ runId: z.string() })).output(type<number | null>()),
  size: oc.output(type<{ totalBytes: number; databaseBytes: number }>()),
  progress: oc.output(type<Progress | null>()),
  /** Without a file, the desktop asks for one. Null if that was dismissed. */
  backUp: oc.input(z.object({ file: path.optional() })).output(type<BackupReport | null>()),
  planRestore: oc.input(z.object({ file: path.optional() })).output(type<RestorePlan | null>()),
  /** Closes the workbench: the program has to be started again. `failure` is one that came after the closing. */
  restore: oc.input(z.object({ file: path })).output(type<{ keptIn: string } | { failure: string }>()),
  prune: oc.input(z.object({ before: z.int(), dryRun: z.boolean() })).output(type<PruneReport>()),
}
