import type { Artifact } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { claimSkill, describeSkills } from '../domain/skill-match.ts'
import { agentName, type Skill } from '../domain/team.ts'
import { clip } from '../remote/foreign-json.ts'
import type { Remotes } from '../remote/remotes.ts'
import type { Activation } from '../tasks/activation.ts'
import { delegate, failedWith } from './delegate.ts'
import { remoteCards } from './remote-cards.ts'

/** An agent with no model hands the message to the one connection whose skill claims it, or says what it can do. */
export async function routeBySkill(activation: Activation, remotes: Remotes): Promise<Artifact[]> {
  // A choice that was made stands, even if a remote agent's card has changed since.
  const to = activation.children.find('route')?.agent ?? (await choose(activation, remotes))
  const outcome = await delegate(activation, 'route', to, activation.task.message.parts)
  if (outcome.state === 'completed') return outcome.artifacts
  throw failedWith(activation, to, outcome)
}

async function choose(activation: Activation, remotes: Remotes): Promise<string> {
  const { agent, task } = activation
  const reach = agent.connections.map(({ to }) => ({ to, ids: agentsBehind(activation, to) }))
  const cards = await remoteCards(activation, remotes, [...new Set(reach.flatMap(({ ids }) => ids))])
  // A card has no patterns, so only a call by id can claim one of its skills.
  const skillsOf = (id: string): Skill[] =>
    cards.has(id)
      ? (cards.get(id)?.skills ?? []).map((skill) => ({
          ...skill,
          description: clip(skill.description, 200),
          patterns: [],
        }))
      : activation.agentOf(id).skills
  const offers = reach.map(({ to, ids }) => ({ to, skills: ids.flatMap(skillsOf) }))
  const claimants = offers.filter(({ skills }) => claims(skills, activation))
  const [chosen, rival] = claimants
  if (chosen && !rival) return chosen.to

  const abilities = describeSkills([...new Set([...agent.skills, ...offers.flatMap(({ skills }) => skills)])])
  const why = rival
    ? `several agents claim this message (${claimants.map(({ to }) => to).join(', ')})`
    : 'no single skill matches this message'
  const list = abilities.map((ability) => `\n- ${ability}`).join('')
  const notes = [...cards].map(([id, card]) =>
    card
      ? `\n${id} is remote, and a card has no patterns to match words by. Send a data part { skill, input }, put it after "then", or give ${task.agent} a model.`
      : `\n${id} is remote, and its card could not be read. "switchboard card" with its address says why.`,
  )
  throw new Refusal(
    'rejected',
    `${agentName(task.agent, agent)} has no model, and ${why}. It can do:${list || ' nothing yet.'}${notes.join('')}`,
  )
}

/** An agent and, where it too only routes, those that it leads to. */
function agentsBehind(activation: Activation, id: string): string[] {
  const closed = new Set([...activation.task.above, activation.task.agent])
  const reached = new Set(closed.has(id) ? [] : [id])
  for (const next of reached) {
    const { model, url, connections } = activation.agentOf(next)
    if (model === 'none' && !url) for (const { to } of connections) if (!closed.has(to)) reached.add(to)
  }
  return [...reached]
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
