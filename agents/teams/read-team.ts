import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Team, TeamDoc } from '../domain/team.ts'
import { checkTeam } from '../domain/team-check.ts'
import type { LoadedTeam, Problem } from '../domain/team-file.ts'
import { parseTeam } from './parse-team.ts'
import { pastedKeys } from './pasted-keys.ts'
import { skillFiles } from './skill-files.ts'
import { readTeamText } from './team-text.ts'

/** `doc` and `team` are there whenever the shape is right, even with problems. Problems come in the order of lines. */
export function readTeamFile(
  path: string,
  parse = parseTeam,
): {
  revision: string
  doc: TeamDoc | null
  team: Team | null
  order?: LoadedTeam['order']
  problems: Problem[]
} {
  const { text, revision, problem } = readTeamText(path)
  if (problem) return { revision, doc: null, team: null, problems: [problem] }
  const { doc, team, order, problems, lineOf } = parse(text)
  const found = team ? [...checkTeam(team), ...pastedKeys(team, text), ...missingFiles(team, dirname(path))] : problems
  const located = found.map((problem) => ({ ...problem, line: problem.line ?? lineOf(problem.at) }))
  return { revision, doc, team, order, problems: located.sort((a, b) => a.line - b.line) }
}

function missingFiles(team: Team, dir: string): Problem[] {
  return skillFiles(team)
    .filter(({ file }) => !isFile(resolve(dir, file)))
    .map(({ file, at }) => ({
      severity: 'error',
      at,
      message: `There is no file "${file}".`,
      fix: `Put it at ${resolve(dir, file)}, or correct the path, which is relative to the team file.`,
    }))
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile()
  } catch {
    return false
  }
}
