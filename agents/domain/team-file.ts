import type { Team, TeamDoc } from './team.ts'

/** Something wrong with a team file. An error stops a run; a warning does not. */
export interface Problem {
  severity: 'error' | 'warning'
  /** Where in the document, such as ['agents', 'writer', 'then', 0]. */
  at: (string | number)[]
  line?: number
  message: string
  fix: string
}

export function formatProblem(path: string, { line, severity, message, fix }: Problem): string {
  return `${path}${line ? `:${line}` : ''}: ${severity}: ${message} ${fix}`
}

/** One thing that a team file wants to do, and may not until the user agrees. */
export interface ConsentItem {
  kind: 'module' | 'read' | 'key' | 'command'
  /** A sentence that names all that is agreed to. It is also the item's identity. */
  text: string
}

/** A team file as it is on disk. */
export interface TeamFile {
  path: string
  /** A hash of the text. A save names the revision that it builds on. */
  revision: string
  /** Null where the text is not YAML of the right shape; `problems` says why. */
  doc: TeamDoc | null
  problems: Problem[]
  /** What the user has yet to agree to. */
  consent: ConsentItem[]
}

export interface TeamListing {
  path: string
  name: string
}

/** A team that passed its checks, with the file that its paths are relative to. */
export interface LoadedTeam {
  id: string
  path: string
  team: Team
  /** The agents' ids as the file has them, where that differs: JavaScript lists keys such as "2" first. */
  order?: string[]
}
