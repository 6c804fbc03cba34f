import { create } from 'zustand'
import { type InboxItem, waitKey } from '../../agents/domain/inbox.ts'
import type { Answer } from '../../agents/domain/task-state.ts'
import { api } from '../api.ts'

/** What the user has begun to answer, or `sent` until the journal confirms the answer. */
type Reply = Answer | { kind: 'sent' }

/** By `waitKey`. Kept outside the cards, so that a look at another run loses no typing. */
export const useReplies = create<Record<string, Reply | undefined>>(() => ({}))

export function setReply(item: InboxItem, reply: Reply | undefined): void {
  useReplies.setState({ [waitKey(item)]: reply })
}

/** Answers a wait once, however often it is called. */
export async function sendAnswer(item: InboxItem, answer: Answer): Promise<void> {
  const before = useReplies.getState()[waitKey(item)]
  if (before?.kind === 'sent') return
  setReply(item, { kind: 'sent' })
  try {
    await api.inbox.answer({ taskId: item.taskId, turn: item.turn, answer })
  } catch (error) {
    setReply(item, before)
    throw error
  }
}

/** Keeps the edits that the user has made, and passes over what they have begun to refuse. */
export async function approveAll(items: InboxItem[]): Promise<void> {
  const replies = useReplies.getState()
  await Promise.all(
    items.map((item) => {
      const reply = replies[waitKey(item)] ?? { kind: 'approve' }
      return reply.kind === 'approve' && sendAnswer(item, reply)
    }),
  )
}
