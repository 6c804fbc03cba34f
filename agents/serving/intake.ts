import { hash } from 'node:crypto'
import { dataOf, isJsonObject, type Message, readableText, withoutSource } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { type Answer, hasEnded, isPaused } from '../domain/task-state.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { Files } from '../store/files.ts'
import type { Store } from '../store/store.ts'
import type { Exchange } from '../tasks/exchange.ts'
import { statusOf } from '../tasks/protocol-task.ts'
import type { TaskRecord, TaskTable } from '../tasks/task-table.ts'
import type { CallerTasks, Reach } from './caller-tasks.ts'

interface Parts {
  store: Store
  files: Files
  tasks: TaskTable
  exchange: Exchange
  callerTasks: CallerTasks
}

/**
 * Takes a caller's message: it opens a run, or answers the one that it names. `repeated` is true where this very
 * message has come before, and nothing was done again. Call in a write.
 */
export function takeMessage(
  parts: Parts,
  { loaded, reach, deduplicate }: { loaded: LoadedTeam; reach: Reach; deduplicate: boolean },
  message: Message,
): { taskId: string; repeated: boolean } {
  const { store, files, exchange, callerTasks } = parts
  // An id alone does not do: people send a copied request again with other words in it.
  const fingerprint = deduplicate && hash('sha256', JSON.stringify([reach, message]), 'base64url')
  const before =
    fingerprint &&
    store.sql<{ id: string }>('select task_id as id from received where fingerprint = ?').get(fingerprint)
  if (before) return { taskId: before.id, repeated: true }

  const start = () => {
    const taken = { ...message, parts: files.internForeign(message.parts.map(withoutSource)) }
    return exchange.start({ loaded, agent: reach.agent, caller: reach.caller, message: taken }).rootTaskId
  }
  const taskId = message.taskId || start()
  if (message.taskId) answer(parts, callerTasks.get(reach, taskId), message)
  if (fingerprint) store.sql('insert into received values (?, ?)').run(fingerprint, taskId)
  return { taskId, repeated: false }
}

function answer({ tasks, exchange, callerTasks }: Parts, task: TaskRecord, message: Message): void {
  const { taskId, state, answerable } = task
  if (message.contextId && message.contextId !== task.contextId) {
    throw new Refusal('bad-input', `Task ${taskId} does not belong to that context.`)
  }
  if (hasEnded(state))
    throw new Refusal('already-ended', `Task ${taskId} is ${state}. Send a message without its taskId.`)
  if (!isPaused(state)) throw new Refusal('not-waiting', `Task ${taskId} is working, and has asked for nothing.`)
  if (!answerable)
    throw new Refusal('not-waiting', `Task ${taskId} waits for the owner of this agent, not for its caller.`)
  const given = tasks.get(answerable).wait?.kind === 'approval' ? verdictOf(message) : wordsOf(message)
  exchange.answer(answerable, given, task.caller)
  callerTasks.addToHistory(taskId, [statusOf(task).message ?? [], message].flat())
}

function wordsOf({ parts }: Message): Answer {
  const text = readableText(parts)
  if (parts.some((part) => part.raw !== undefined || part.url !== undefined)) {
    throw new Refusal('bad-input', 'An answer is text or data. Send a file with a new task.')
  }
  return { kind: 'text', text }
}

/** The word "approve" or "refuse", which a reason may follow, or a data part with `kind` and `edit` or `reason`. */
function verdictOf({ parts }: Message): Answer {
  const data = dataOf(parts)
  const [, word, rest] = /^(approve|refuse)\b[\s:,.!]*(.*)$/is.exec(readableText(parts).trim()) ?? []
  const { kind, edit, reason } = isJsonObject(data)
    ? data
    : { kind: word?.toLowerCase(), edit: undefined, reason: rest }
  if (kind === 'refuse') return { kind, reason: typeof reason === 'string' && reason ? reason : undefined }
  // "Approve, but change the date" is no approval of what is there.
  if (kind === 'approve' && !reason) return { kind, edit: typeof edit === 'string' ? edit : undefined }
  throw new Refusal('bad-input', 'This task waits for an approval. Reply "approve", or "refuse" and a reason.')
}
