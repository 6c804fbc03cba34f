import { type Task, type TaskStatus, WIRE_STATES } from '../domain/a2a.ts'
import { WAITING_FOR } from '../domain/serving.ts'
import { isPaused, type Wait } from '../domain/task-state.ts'
import { type Agent, USER } from '../domain/team.ts'
import { hideAddresses } from './hide-addresses.ts'
import type { TaskRecord } from './task-table.ts'

/** What a waiting task tells its sender. An outside caller learns nothing of the owner's money, keys or drafts. */
export function statusWhileWaiting({ taskId, caller }: TaskRecord, agent: Agent, wait: Wait) {
  const state = wait.kind === 'credential' ? ('auth-required' as const) : ('input-required' as const)
  if (wait.kind === 'question') return { state, text: wait.question, answerable: taskId }
  if (caller === USER) return { state, text: wait.question }
  if (wait.kind === 'approval' && !wait.tool && !wait.held && agent.callersApprove) {
    return { state, text: `Reply "approve" or "refuse" to this output:\n\n${wait.output}`, answerable: taskId }
  }
  const needed = { approval: 'an approval', funds: 'funds', credential: 'a credential' }[wait.kind]
  return { state, text: `Waiting for ${needed} from the owner of this agent.` }
}

/** What a task's sender is told with its state. In an outside caller's run, a failure names no address of the owner's. */
export function toldText({ state, statusText, caller }: TaskRecord): string | null {
  return statusText && state === 'failed' && caller !== USER ? hideAddresses(statusText) : statusText
}

export function statusOf(task: TaskRecord): TaskStatus {
  const { state, answerable, taskId, contextId, changedAt } = task
  const statusText = toldText(task)
  const status = { state: WIRE_STATES[state], timestamp: new Date(changedAt).toISOString() }
  if (statusText === null) return status
  const waiting = isPaused(state) && { metadata: { [WAITING_FOR]: answerable ? 'caller' : 'owner' } }
  const messageId = `${taskId}-${state}-${changedAt}`
  return {
    ...status,
    message: { messageId, role: 'ROLE_AGENT', parts: [{ text: statusText }], taskId, contextId, ...waiting },
  }
}

/** A task as A2A shows it. */
export function protocolTask(task: TaskRecord): Task {
  const { taskId: id, contextId, artifacts } = task
  return { id, contextId, status: statusOf(task), ...(artifacts.length > 0 && { artifacts }) }
}
