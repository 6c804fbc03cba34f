import { formatSize } from './builtin.ts'
import { formatUsd } from './money.ts'

/** How a version came about. `found` is the file as Switchboard first met it. */
export const VERSION_CAUSES = {
  found: 'First seen',
  saved: 'Edited here',
  outside: 'Edited outside',
  restored: 'Restored',
} as const

export interface TeamVersion {
  id: number
  at: number
  cause: keyof typeof VERSION_CAUSES
  /** How it differs from the version before, in words. */
  changes: string[]
  secretsLeftOut: boolean
}

export interface TeamVersionList {
  path: string
  gone: boolean
  /** The version that the file has now. Null if it is gone, too large or not UTF-8. */
  current: number | null
  /** Newest first. */
  versions: TeamVersion[]
}

/** Stands in a kept version where its file had a secret. */
export const SECRET_MARK = 'REMOVED-SECRET'
export const SECRETS_LEFT_OUT = `This version had what looked like a secret. ${SECRET_MARK} stands in its place.`

/** What a receipt's request reads as once it has been pruned. */
export const PRUNED_TRANSCRIPT = '{"pruned":true}'

export interface Progress {
  doing: string
  /** From 0 to 1, where it is known. */
  fraction?: number
}

export interface BackupReport {
  file: string
  sizeBytes: number
  runs: number
  teamFiles: number
  leftOut: string[]
}

export interface RestorePlan {
  file: string
  /** Null for a plain copy of the database, such as a migration makes. That holds no teams. */
  madeAt: number | null
  runs: number
  unfinishedRuns: number
  teamFiles: number
  /** What the data folder has on record and the backup has not. Null where the present database cannot be read. */
  forgotten: { runs: number; spentNano: number } | null
}

export interface PruneReport {
  runs: number
  envelopes: number
  transcripts: number
  /** A preview counts the text that would go, without files. A prune tells by how much the database shrank. */
  freedBytes: number
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`
}

export function prunedThings({ runs, envelopes, transcripts }: PruneReport): string {
  return `${counted(envelopes, 'envelope')} and ${counted(transcripts, 'model transcript')} of ${counted(runs, 'run')}`
}

/** What to know before agreeing to a restore. */
export function restoreWarnings({ forgotten, unfinishedRuns, madeAt }: RestorePlan): string[] {
  const reopens = 'Wallets, callers’ budgets and the monthly cap will allow that much to be spent again.'
  return [
    !forgotten && `The present database cannot be read, so what was spent since the backup is unknown. ${reopens}`,
    forgotten?.spentNano &&
      `The ledger will forget ${formatUsd(forgotten.spentNano)} spent since the backup. ${reopens}`,
    forgotten?.runs && `The list of runs will lose ${counted(forgotten.runs, 'run')}.`,
    unfinishedRuns &&
      `The backup has ${counted(unfinishedRuns, 'unfinished run')}. A run that goes on, as a served one does by itself, pays again for what it did after the backup.`,
    `The database${madeAt === null ? ' is' : ' and the teams in the data folder are'} replaced, settings and budgets too. What is there now is kept in a folder beside them.`,
  ].filter((line) => typeof line === 'string')
}

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : formatSize(bytes)
}
