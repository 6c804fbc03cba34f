export const RUN_FILE_FORMAT = 'switchboard-run'
export const RUN_FILE_VERSION = 1
export const RUN_FILE_ENDING = '.run.jsonl'
export const MAX_RUN_FILE_BYTES = 256 * 2 ** 20
export const MAX_RUN_FILE_EVENTS = 500_000
export const MAX_RUN_FILE_NESTING = 200

/** Starts the team id of an imported run. No team file can have such an id, so the run is in no team's figures. */
export const IMPORTED_PREFIX = 'imported:'

export function isImported(run: { teamId: string } | null | undefined): boolean {
  return run?.teamId.startsWith(IMPORTED_PREFIX) ?? false
}

/** The id that the run's team had where it ran. */
export function homeTeamId({ teamId }: { teamId: string }): string {
  return isImported({ teamId }) ? teamId.slice(IMPORTED_PREFIX.length) : teamId
}

export interface ImportResult {
  runId: string
  /** The same file had been imported before, so nothing was added. */
  known: boolean
}
