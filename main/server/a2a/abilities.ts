import { type SkillSchema, skillSchemaOf } from '../../../agents/domain/skill-input.ts'
import { type Agent, agentIn, agentName, type Skill, type Team } from '../../../agents/domain/team.ts'

/** What an agent can truthfully be said to do. Its instructions, model and colleagues are the owner's business. */
export interface Abilities {
  name: string
  description: string
  skills: { id: string; name: string; description: string; tags: string[]; examples?: string[] }[]
  /** By skill id, for those that a data part can call. */
  inputSchemas: Record<string, SkillSchema>
  /** A model, a module and a remote agent get files. A template and a query read only text and data. */
  takesFiles: boolean
}

export function abilitiesOf(team: Team, id: string): Abilities {
  const agent = agentIn(team, id)
  const name = agentName(id, agent)
  const reached = answerers(team, id)
  const skills = [
    ...Map.groupBy(
      reached.flatMap((each) => each.skills),
      (skill) => skill.id,
    ).values(),
  ].flatMap(([first]) => first ?? [])
  const description = agent.description || describe(agent, skills)
  const general = { id, name, description, tags: [agent.url ? 'remote' : 'model'] }
  return {
    name,
    description,
    skills: skills.length > 0 || agent.model === 'none' ? skills.map(advertise) : [general],
    inputSchemas: Object.fromEntries(skills.map((skill) => [skill.id, skillSchemaOf(skill)])),
    takesFiles: agent.url !== undefined || agent.model !== 'none' || skills.some((skill) => skill.module),
  }
}

/** The agent, and those whose skills it hands messages to because it has no model. */
function answerers(team: Team, id: string): Agent[] {
  const ids = new Set([id])
  for (const next of ids) {
    const { model, connections } = agentIn(team, next)
    if (model === 'none') for (const { to } of connections) ids.add(to)
  }
  return [...ids].map((each) => agentIn(team, each))
}

function describe({ url, model, connections }: Agent, skills: Skill[]): string {
  if (url) return 'Passes each request on to another agent.'
  if (model === 'none') return skills.length ? 'Does what its skills list, and rejects the rest.' : 'Has no skills yet.'
  const requests = skills.length ? 'Does what its skills list, and answers other requests' : 'Answers requests'
  return `${requests} with a language model${connections.length ? ' and the help of its team' : ''}.`
}

function advertise(skill: Skill): Abilities['skills'][number] {
  const name = agentName(skill.id, skill)
  const handler = (['reply', 'query', 'tool', 'module'] as const).find((kind) => skill[kind] !== undefined)
  return {
    id: skill.id,
    name,
    description: skill.description || name,
    tags: [handler ?? 'model'],
    ...(skill.patterns.length > 0 && { examples: skill.patterns }),
  }
}
