import type { ModelSpec } from '../../agents/domain/model-spec.ts'
import { slug, type TeamDoc } from '../../agents/domain/team.ts'

/** A free key for a model in the team's `models`, made from its id. */
export function freeModelName(doc: TeamDoc, modelId: string): string {
  const base = slug(modelId.replace(/^.*\//, '').replace(/[^\w]/g, ' ')).slice(0, 50) || 'model'
  const taken = (name: string) => name === 'none' || name in (doc.models ?? {})
  let name = base
  for (let number = 2; taken(name); number++) name = `${base}-${number}`
  return name
}

export function withModel(doc: TeamDoc, name: string, model: ModelSpec): TeamDoc {
  return { ...doc, models: { ...doc.models, [name]: model } }
}

/** Without a `name`, the agent uses the default model. */
export function withAgentModel(doc: TeamDoc, agentId: string, name?: string): TeamDoc {
  const agent = doc.agents?.[agentId]
  if (!agent || agent.model === name) return doc
  const { model: _, ...rest } = agent
  return { ...doc, agents: { ...doc.agents, [agentId]: name === undefined ? rest : { ...agent, model: name } } }
}

export function agentsUsing(doc: TeamDoc, name: string): string[] {
  return Object.entries(doc.agents ?? {}).flatMap(([id, agent]) => (agent.model === name ? id : []))
}

export function withoutModel(doc: TeamDoc, name: string): TeamDoc {
  const { [name]: _, ...models } = doc.models ?? {}
  return agentsUsing(doc, name).reduce<TeamDoc>((team, id) => withAgentModel(team, id), { ...doc, models })
}
