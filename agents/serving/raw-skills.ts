import { type Agent, agentIn, type Skill, type Team } from '../domain/team.ts'

/** A skill behind which no model can run. */
interface RawSkill {
  skill: Skill
  /** Nothing but templates and queries can run: it changes nothing, and reaches nothing beyond the team's tables. */
  onlyReads: boolean
}

const onlyReads = ({ tool, module }: Skill) => tool === undefined && module === undefined
const isElsewhere = ({ url, page }: Agent) => Boolean(url || page)

/**
 * A skill's output goes down its agent's pipeline, and a module may delegate along any connection. A skill is left out
 * if either way leads to a model, or to an agent elsewhere, whose thinking cannot be seen from here.
 */
export function rawSkillsOf(team: Team, id: string): RawSkill[] {
  const agent = agentIn(team, id)
  if (isElsewhere(agent)) return []
  return agent.skills.flatMap((skill) => {
    const behind = reachedFrom(team, [...agent.then, ...(skill.module ? agent.connections : [])])
    if (behind.some((other) => other.model !== 'none' || isElsewhere(other))) return []
    return { skill, onlyReads: [skill, ...behind.flatMap(({ skills }) => skills)].every(onlyReads) }
  })
}

function reachedFrom(team: Team, edges: { to: string }[]): Agent[] {
  const ids = new Set(edges.map(({ to }) => to))
  for (const id of ids) {
    const agent = agentIn(team, id)
    for (const { to } of [...agent.then, ...agent.connections]) ids.add(to)
  }
  return [...ids].map((id) => agentIn(team, id))
}
