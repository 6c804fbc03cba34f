import { create } from 'zustand'
import type { TaskView } from '../../agents/domain/run-view.ts'
import type { Answer } from '../../agents/domain/task-state.ts'
import { api } from '../api.ts'

/** What the user has begun to answer, or `sent` until the journal confirms the answer. */
type Reply = Answer | { kind: 'sent' }

/** By `waitKey`. Kept outside the cards, so that a look at another run loses no typing. */
export const useReplies = create<Record<string, Reply | undefined>>(() => ({}))

/** Differs for each thing that a task waits for in its life. */
export function waitKey(task: TaskView): string {
  return `${task.id}/${task.answers.length}`
}

export function setReply(task: TaskView, reply: Reply | undefined): void {
  useReplies.setState({ [waitKey(task)]: reply })
}

/** Answers a wait once, however often it is called. */
export async function sendAnswer(task: TaskView, answer: Answer): Promise<void> {
  const before = useReplies.getState()[waitKey(task)]
  if (before?.kind === 'sent') return
  setReply(task, { kind: 'sent' })
  try {
    await api.runs.answer({ taskId: task.id, answer })
  } catch (error) {
    setReply(task, before)
    throw error
  }
}

/** Keeps the edits that the user has made, and passes over what they have begun to refuse. */
export async function approveAll(tasks: TaskView[]): Promise<void> {
  const replies = useReplies.getState()
  await Promise.all(
    tasks.map((task) => {
      const reply = replies[waitKey(task)] ?? { kind: 'approve' }
      return reply.kind === 'approve' && sendAnswer(task, reply)
    }),
  )
}
