import type { Fork } from '../domain/fork.ts'
import { refuseKeysIn } from '../domain/known-keys.ts'
import { Refusal } from '../domain/refusal.ts'
import { agentIn, agentName, modelOf, type Team } from '../domain/team.ts'

/** The run's agents and edges, with all else as the file has it today. */
export function withSettingsOf(today: Team, then: Team): Team {
  const agents = Object.entries(then.agents).map(([id, agent]) => [
    id,
    {
      ...(Object.hasOwn(today.agents, id) ? today.agents[id] : agent),
      connections: agent.connections,
      then: agent.then,
    },
  ])
  const { limits, models, tools } = today
  return {
    ...then,
    limits,
    models: { ...then.models, ...models },
    tools: { ...then.tools, ...tools },
    agents: Object.fromEntries(agents),
  }
}

/** `models` are those to choose from. No other agent's model changes, even where a name has a new meaning today. */
export function withAgentChanged(team: Team, id: string, { instructions, model }: Fork, models: Team['models']): Team {
  if (instructions === undefined && model === undefined) return team
  refuseKeysIn(instructions ?? '', 'the instructions')
  const agent = agentIn(team, id)
  if (agent.url || agent.page || (agent.model === 'none' && model === undefined)) {
    throw new Refusal(
      'bad-input',
      `${agentName(id, agent)} thinks with no model of this team. Only its message can be changed.`,
    )
  }
  const changed = { ...agent, instructions: instructions ?? agent.instructions }
  const agents = { ...team.agents, [id]: changed }
  if (model === undefined) return { ...team, agents }

  const spec = modelOf({ models }, { model }) ?? (model === 'default' ? model : undefined)
  if (spec === undefined) {
    const names = [...Object.keys(models), 'default'].join(', ')
    throw new Refusal('bad-input', `There is no model "${model}". Use provider/id, or one of: ${names}.`)
  }
  if (typeof spec === 'string') {
    changed.model = spec === 'none' ? spec : undefined
    return { ...team, agents }
  }
  let key = `${id}-fork`.slice(-40)
  for (let n = 2; Object.hasOwn(team.models, key); n++) key = `fork-${n}`
  changed.model = key
  return { ...team, agents, models: { ...team.models, [key]: spec } }
}
