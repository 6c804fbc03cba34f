import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { Call, InboxCounts, InboxItem } from '../../../agents/domain/inbox.ts'

const answer = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string() }),
  z.object({ kind: z.literal('approve'), edit: z.string().optional() }),
  z.object({ kind: z.literal('refuse'), reason: z.string().optional() }),
])

export const inboxContract = {
  counts: oc.output(type<InboxCounts>()),
  /** Oldest first. */
  list: oc
    .input(z.object({ audience: z.enum(['owner', 'callers']), limit: z.int().min(1) }))
    .output(type<InboxItem[]>()),
  /** Refused with `not-waiting` if the task has moved on from that `turn`. */
  answer: oc.input(z.object({ taskId: z.string(), turn: z.int(), answer })).output(type<void>()),
  /** Keeps the key that a task waits for. Its run then goes on with `runs.resume`. */
  setKey: oc.input(z.object({ taskId: z.string(), origin: z.string(), key: z.string() })).output(type<void>()),
  /** Why all work has stopped for a fault of the database, or null: at once, and again if it comes to that. */
  storageFailure: oc.output(type<AsyncIteratorObject<string | null, void>>()),
  /** A team's outside calls that have not ended, and each recent caller's latest, newest first. */
  calls: oc.input(z.object({ teamId: z.string() })).output(type<{ open: Call[]; latest: Call[] }>()),
}
