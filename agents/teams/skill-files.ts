import type { Team } from '../domain/team.ts'
import type { Problem } from '../domain/team-file.ts'

/** Every file that the team's skills name, as the team file spells it. */
export function skillFiles(team: Team): { kind: 'module' | 'table'; file: string; at: Problem['at'] }[] {
  return Object.entries(team.agents).flatMap(([id, agent]) =>
    agent.skills.flatMap(({ module, query }, index) => {
      const at = ['agents', id, 'skills', index]
      const tables = Object.entries(query?.tables ?? {}).map(([table, file]) => ({
        kind: 'table' as const,
        file,
        at: [...at, 'query', 'tables', table],
      }))
      return module ? [{ kind: 'module' as const, file: module, at: [...at, 'module'] }, ...tables] : tables
    }),
  )
}
