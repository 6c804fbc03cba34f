import { type Task, type TaskStatus, WIRE_STATES } from '../domain/a2a.ts'
import type { TaskRecord } from './task-table.ts'

export function statusOf({ state, statusText, taskId, contextId, changedAt }: TaskRecord): TaskStatus {
  const status = { state: WIRE_STATES[state], timestamp: new Date(changedAt).toISOString() }
  if (statusText === null) return status
  const messageId = `${taskId}-${state}-${changedAt}`
  return { ...status, message: { messageId, role: 'ROLE_AGENT', parts: [{ text: statusText }], taskId, contextId } }
}

/** A task as A2A shows it. */
export function protocolTask(task: TaskRecord): Task {
  const { taskId: id, contextId, artifacts } = task
  return { id, contextId, status: statusOf(task), ...(artifacts.length > 0 && { artifacts }) }
}
