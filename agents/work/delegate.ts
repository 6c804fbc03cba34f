import type { Part } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { agentName } from '../domain/team.ts'
import type { Activation } from '../tasks/activation.ts'
import type { Outcome, Send } from '../tasks/children.ts'
import { contextWith, freshContext } from '../tasks/contexts.ts'

/** Why work that came through `above` may not go on to `agent`; undefined if it may. */
export function cycleThrough(above: readonly string[], agent: string): string | undefined {
  if (!above.includes(agent)) return undefined
  return `Refused, because it would be a cycle: ${[...above.slice(above.indexOf(agent)), agent].join(' → ')}.`
}

/** Why this task may not delegate to `agent`; undefined if it may. */
export function obstacleToDelegating(activation: Activation, agent: string): string | undefined {
  const { task, run } = activation
  const targets = activation.agent.connections.map(({ to }) => to)
  if (!targets.includes(agent)) {
    return `${task.agent} has no connection to "${agent}". It is connected to: ${targets.join(', ') || 'nobody'}.`
  }
  const { depth } = run.loaded.team.limits
  return (
    cycleThrough([...task.above, task.agent], agent) ??
    (task.depth >= depth ? `Refused: the run allows ${depth} levels of delegation (limits.depth).` : undefined)
  )
}

export function refused(activation: Activation, key: string, reason: string): Outcome {
  activation.note(`${key}/refused`, reason)
  return { state: 'rejected', artifacts: [], reason }
}

/** Sends a message along a connection. Over A2A a sender keeps one context with each delegate; a tool call has no memory. */
export async function delegate(activation: Activation, key: string, agent: string, parts: Part[]): Promise<Outcome> {
  const reason = obstacleToDelegating(activation, agent)
  if (reason) return refused(activation, key, reason)
  const { task } = activation
  const { channel = 'a2a' } = activation.agent.connections.find(({ to }) => to === agent) ?? {}
  const send: Send = {
    agent,
    parts,
    ...(channel === 'a2a' ? contextWith(task, agent) : freshContext()),
    via: 'connection',
    senders: [task.agent],
    above: [...task.above, task.agent],
  }
  return activation.children.call(key, send)
}

/** A sentence on a task that did not complete. */
export function describeFailure(activation: Activation, agent: string, { state, reason }: Outcome): string {
  const ending = state === 'failed' ? 'failed' : `was ${state}`
  return `The task of ${agentName(agent, activation.run.loaded.team.agents[agent])} ${ending}. ${reason}`.trim()
}

/** For a task that cannot go on without this outcome, and so ends as that one did. */
export function failedWith(activation: Activation, agent: string, outcome: Outcome): Refusal {
  const code = outcome.state === 'rejected' ? 'rejected' : 'stage-failed'
  return new Refusal(code, describeFailure(activation, agent, outcome))
}
