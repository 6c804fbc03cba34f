import { formatProblem } from '../../../agents/domain/team-file.ts'
import { consentItems } from '../../../agents/teams/consent-items.ts'
import { readTeamFile } from '../../../agents/teams/read-team.ts'
import { EXIT, print, printJson, tell } from '../terminal.ts'

/** Looks only at the file, so it needs no data folder. */
export function checkCommand(path: string, options: { json?: boolean }): void {
  const { team, problems } = readTeamFile(path)
  const ok = team !== null && problems.every(({ severity }) => severity !== 'error')
  const wants = team ? consentItems(team, path).map(({ text }) => text) : []
  process.exitCode = ok ? EXIT.done : EXIT.usage
  if (options.json) {
    printJson({ ok, problems, wants })
    return
  }
  for (const problem of problems) tell(formatProblem(path, problem))
  if (!ok) return
  const count = Object.keys(team.agents).length
  print(`${path} is valid: ${team.name}, ${count} ${count === 1 ? 'agent' : 'agents'}.`)
  if (wants.length > 0) print(`With your consent it will:\n${wants.map((text) => `- ${text}`).join('\n')}`)
}
