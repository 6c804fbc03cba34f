import type { AgentDoc, TeamDoc } from '../../agents/domain/team.ts'
import { type Permission, splitToolName, type ToolConfig } from '../../agents/domain/tool-spec.ts'
import { unlessEmpty, withFields } from './fields.ts'

export function toolOf(doc: Pick<TeamDoc, 'tools'> | null, id: string): ToolConfig | undefined {
  return doc?.tools && Object.hasOwn(doc.tools, id) ? doc.tools[id] : undefined
}

/** `agents` goes last, so that a new `tools` is written above it. */
export function putTool(doc: TeamDoc, id: string, spec: ToolConfig): TeamDoc {
  const tools = withFields(doc.tools ?? {}, { [id]: spec })
  if (doc.tools) return withFields(doc, { tools })
  return withFields(withFields(doc, { tools, agents: undefined }), { agents: doc.agents })
}

/** Also takes it from every agent. A skill that calls it stays, and is then shown as a problem. */
export function removeTool(doc: TeamDoc, id: string): TeamDoc {
  const agents = Object.entries(doc.agents ?? {}).map(([key, agent]) => [key, withoutTool(agent, id)])
  return withFields(doc, {
    tools: unlessEmpty(withFields(doc.tools ?? {}, { [id]: undefined })),
    agents: doc.agents && Object.fromEntries(agents),
  })
}

export function withoutTool(agent: AgentDoc, id: string): AgentDoc {
  return agent.tools?.includes(id)
    ? withFields(agent, { tools: unlessEmpty(agent.tools.filter((tool) => tool !== id)) })
    : agent
}

export function withPermissions<Spec extends ToolConfig>(spec: Spec, chosen: Record<string, Permission>): Spec {
  return { ...spec, permissions: { ...spec.permissions, ...chosen } }
}

/** Those that its model is offered, and those that its skills call. */
export function toolsNamedBy({ tools = [], skills = [] }: AgentDoc): string[] {
  const called = skills.flatMap(({ tool }) =>
    tool ? splitToolName(typeof tool === 'string' ? tool : tool.name).tool : [],
  )
  return [...new Set([...tools, ...called])]
}

/** A tool that `newIds` lacks is dropped from the list, or it would come to mean another team's tool of that name. */
export function renameTools(agent: AgentDoc, newIds: Map<string, string>): AgentDoc {
  const renamed = (name: string) => {
    const { tool } = splitToolName(name)
    return (newIds.get(tool) ?? tool) + name.slice(tool.length)
  }
  return withFields(agent, {
    tools: agent.tools && unlessEmpty(agent.tools.flatMap((id) => newIds.get(id) ?? [])),
    skills: agent.skills?.map((skill) => {
      const { tool } = skill
      return withFields(skill, {
        tool: typeof tool === 'string' ? renamed(tool) : tool && { ...tool, name: renamed(tool.name) },
      })
    }),
  })
}
