import { keysIn } from '../domain/known-keys.ts'
import { liftSecrets } from '../domain/mcp-secrets.ts'
import { error } from '../domain/problems.ts'
import type { Team } from '../domain/team.ts'
import { MAX_PROBLEMS } from '../domain/team-check.ts'
import type { Problem } from '../domain/team-file.ts'

/** A run stores its team, and sends much of it to a model. What the check of an MCP server finds is not told twice. */
export function pastedKeys(team: Team, text: string): Problem[] {
  const servers = Object.values(team.tools).filter((tool) => tool.kind === 'mcp')
  const inServers = servers.flatMap((server) => liftSecrets(server).lifted.map(({ value }) => value))
  const find = (value: unknown, at: Problem['at']): { key: string; at: Problem['at'] }[] => {
    if (typeof value === 'string') return keysIn(value).map((key) => ({ key, at }))
    if (typeof value !== 'object' || value === null) return []
    return Object.entries(value).flatMap(([name, inner]) => find(inner, [...at, Array.isArray(value) ? +name : name]))
  }
  return find(team, [])
    .filter(({ key }) => !inServers.some((secret) => secret?.includes(key)))
    .slice(0, MAX_PROBLEMS)
    .map(({ key, at }) => {
      const message = `"${at.join('.')}" has what looks like a key, which a team file must not hold.`
      const fix = 'Remove it. Keys are entered in the window, or come from environment variables.'
      const offset = text.indexOf(key)
      return { ...error(at, message, fix), line: offset < 0 ? undefined : text.slice(0, offset).split('\n').length }
    })
}
