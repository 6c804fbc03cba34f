import { win32 } from 'node:path'
import type { Team } from '../domain/team.ts'
import type { ToolConfig } from '../domain/tool-spec.ts'
import { mapTexts, REMOVED, type Redactor } from './redactor.ts'

/** Names that tie the team together, and addresses, which are cut down beforehand and must stay addresses. */
const SPARED = new Set(['id', 'entry', 'to', 'tools', 'model', 'kind', 'provider', 'url', 'baseUrl', 'binding'])

/** The team with enough to draw and read it, and too little to reach anything: addresses keep only their origin. */
export function publicTeam({ $schema: _, ...team }: Team, redactor: Redactor): Team {
  const bare: Team = {
    ...team,
    models: mapValues(team.models, (model) => ({ ...model, apiKeyEnv: undefined, baseUrl: originOf(model.baseUrl) })),
    tools: mapValues(team.tools, publicTool),
    agents: mapValues(team.agents, (agent) => ({
      ...agent,
      url: originOf(agent.url),
      page: originOf(agent.page) ?? agent.page,
      endpoint: undefined,
      tokenEnv: undefined,
    })),
  }
  return mapTexts(bare, (text) => redactor.text(text), SPARED)
}

function publicTool(tool: ToolConfig): ToolConfig {
  switch (tool.kind) {
    case 'tavily':
      return { ...tool, apiKeyEnv: undefined, baseUrl: originOf(tool.baseUrl) }
    case 'searxng':
      return { ...tool, url: originOf(tool.url) ?? 'https://removed.invalid' }
    case 'mcp': {
      const { command, url, permissions, timeoutSeconds } = tool
      const program = command && (win32.basename(command.split(' -')[0] ?? '') || REMOVED)
      return { kind: 'mcp', command: program, url: originOf(url), permissions, timeoutSeconds }
    }
    default:
      return tool
  }
}

function originOf(address = ''): string | undefined {
  return /^https?:/i.test(address) ? URL.parse(address)?.origin : undefined
}

function mapValues<Value>(record: Record<string, Value>, change: (value: Value) => Value): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]))
}
