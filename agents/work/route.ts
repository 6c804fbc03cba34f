import type { Artifact } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { claimSkill, describeSkills } from '../domain/skill-match.ts'
import { agentName, type Skill } from '../domain/team.ts'
import type { Activation } from '../tasks/activation.ts'
import { delegate, describeFailure } from './delegate.ts'

/** An agent with no model hands the message to the one connection whose skill claims it, or says what it can do. */
export async function routeBySkill(activation: Activation): Promise<Artifact[]> {
  const { agent, task } = activation
  const offers = agent.connections.map(({ to }) => ({ to, skills: skillsBehind(activation, to) }))
  const claimants = offers.filter(({ skills }) => claims(skills, activation))
  const [chosen, rival] = claimants
  if (!chosen || rival) {
    const abilities = describeSkills([...new Set([...agent.skills, ...offers.flatMap(({ skills }) => skills)])])
    const why = rival
      ? `several agents claim this message (${claimants.map(({ to }) => to).join(', ')})`
      : 'no single skill matches this message'
    const list = abilities.map((ability) => `\n- ${ability}`).join('')
    throw new Refusal(
      'rejected',
      `${agentName(task.agent, agent)} has no model, and ${why}. It can do:${list || ' nothing yet.'}`,
    )
  }
  const outcome = await delegate(activation, 'route', chosen.to, task.message.parts)
  if (outcome.state === 'completed') return outcome.artifacts
  throw new Refusal(
    outcome.state === 'rejected' ? 'rejected' : 'stage-failed',
    describeFailure(activation, chosen.to, outcome),
  )
}

/** An agent's own skills and, where it too only routes, those that it leads to. */
function skillsBehind(activation: Activation, id: string): Skill[] {
  const closed = new Set([...activation.task.above, activation.task.agent])
  const reached = new Set(closed.has(id) ? [] : [id])
  for (const next of reached) {
    const { model, connections } = activation.agentOf(next)
    if (model === 'none') for (const { to } of connections) if (!closed.has(to)) reached.add(to)
  }
  return [...reached].flatMap((next) => activation.agentOf(next).skills)
}

function claims(skills: Skill[], { task }: Activation): boolean {
  try {
    return claimSkill(skills, task.message.parts) !== undefined
  } catch (error) {
    // A data part that names a skill which this agent lacks.
    if (error instanceof Refusal) return false
    throw error
  }
}
