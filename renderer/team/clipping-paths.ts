import type { AgentDoc } from '../../agents/domain/team.ts'
import type { ToolConfig } from '../../agents/domain/tool-spec.ts'
import type { Clipping } from './agent-edits.ts'
import { withFields } from './fields.ts'

/** The empty path stands for the team's folder. */
type Move = (path: string) => string

const IS_ROOTED = /^([\\/~$]|[A-Za-z]:[\\/]|https?:)/

/** With its last separator. */
const folderOf = (teamPath: string) => teamPath.replace(/[^\\/]*$/, '')

/**
 * Makes its paths absolute. In another team they then still mean the files that the user agreed to, and not whatever
 * has the same name in that team's folder.
 */
export function leaveTeam(clipping: Clipping, teamPath: string): Clipping {
  return movePaths(clipping, (path) => (IS_ROOTED.test(path) ? path : folderOf(teamPath) + path))
}

/** Makes relative those of its paths that lie in this team's folder. */
export function enterTeam(clipping: Clipping, teamPath: string): Clipping {
  const folder = folderOf(teamPath)
  return movePaths(clipping, (path) => (path.startsWith(folder) ? path.slice(folder.length) : path))
}

function mapValues<Value>(record: Record<string, Value>, change: (value: Value) => Value): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]))
}

function movePaths(clipping: Clipping, move: Move): Clipping {
  return {
    models: mapValues(clipping.models ?? {}, (model) => withFields(model, { file: model.file && move(model.file) })),
    agents: mapValues(clipping.agents, (agent) => moveAgent(agent, move)),
    tools: mapValues(clipping.tools ?? {}, (tool) => moveTool(tool, move)),
  }
}

function moveAgent(agent: AgentDoc, move: Move): AgentDoc {
  return withFields(agent, {
    page: agent.page && move(agent.page),
    skills: agent.skills?.map((skill) =>
      withFields(skill, {
        module: skill.module && move(skill.module),
        query: skill.query && { ...skill.query, tables: mapValues(skill.query.tables, move) },
      }),
    ),
  })
}

function moveTool(tool: ToolConfig, move: Move): ToolConfig {
  if (tool.kind === 'folder') return withFields(tool, { path: move(tool.path) || '.' })
  return tool.kind === 'mcp' && tool.command ? withFields(tool, { cwd: move(tool.cwd ?? '') || undefined }) : tool
}
