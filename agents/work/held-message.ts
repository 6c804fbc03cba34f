import { filesOf } from '../domain/files.ts'
import { editable, withEdit } from '../domain/part-edits.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Activation } from '../tasks/activation.ts'

/** Whether the task came along an edge with `pause`. */
export function isHeld({ task, run }: Activation): boolean {
  if (task.via === 'prompt') return false
  const edges = task.via === 'then' ? 'then' : 'connections'
  return task.senders.some((id) =>
    run.loaded.team.agents[id]?.[edges].some(({ to, pause }) => pause && to === task.agent),
  )
}

/** Keeps the task's message from its agent until a person lets it through, as it is or edited. */
export async function awaitDelivery(activation: Activation): Promise<void> {
  const { senders, agent, message } = activation.task
  const name = (id: string) => activation.nameOf(id)
  const { text, json } = editable(message.parts)
  const files = filesOf(message.parts)
  const answer = await activation.answerTo('held', {
    kind: 'approval',
    question: `Deliver this message from ${senders.map(name).join(' and ')} to ${name(agent)}?`,
    output: text,
    held: true,
    ...(json && { json }),
    ...(files.length > 0 && { files }),
  })
  if (answer.kind !== 'approve') {
    const reason = answer.kind === 'refuse' && answer.reason
    throw new Refusal('rejected', `A person refused to deliver the message${reason ? `: ${reason}` : '.'}`)
  }
  if (answer.edit !== undefined) activation.amend('held/edit', withEdit(message.parts, answer.edit, json))
}
