import { ContentTypeNotSupportedError, RequestMalformedError, TaskNotFoundError } from '@a2a-js/sdk/errors'
import { type JsonObject, type Message, type Task, type TaskStatus, WIRE_STATES } from '../../../agents/domain/a2a.ts'
import { messageOf, Refusal } from '../../../agents/domain/refusal.ts'
import { hasEnded, isPaused, type TaskState } from '../../../agents/domain/task-state.ts'
import type { Visit } from '../../../agents/serving/visit.ts'
import { DIRECT_REPLY } from '../../../agents/skills/skill-protocol.ts'
import { type Operation, type Outcome, statusIn } from './dialect.ts'

const STATES = Object.fromEntries(Object.entries(WIRE_STATES).map(([state, wire]) => [wire, state]))

export const stateOf = (wire: TaskStatus['state']) => STATES[wire] as TaskState

export function endsStream(outcome: Outcome): boolean {
  const status = statusIn(outcome)
  return status !== undefined && (hasEnded(stateOf(status.state)) || isPaused(stateOf(status.state)))
}

export interface Setting {
  visit: Visit
  signal: AbortSignal
  /** The early dialect knows only tasks. */
  mayReplyDirectly: boolean
  takesFiles(): boolean
  extendedCard(): Promise<JsonObject>
}

/** Does what was asked. A stream's refusal is thrown when its first batch is pulled. */
export async function perform(operation: Operation, setting: Setting): Promise<Outcome | AsyncIterable<Outcome[]>> {
  const { visit, signal } = setting
  switch (operation.name) {
    case 'SendMessage': {
      await screenFiles(operation.message, setting)
      const task = await visit.send(operation, signal)
      return (setting.mayReplyDirectly && !operation.message.taskId && directReply(task)) || { task }
    }
    case 'SendStreamingMessage':
      await screenFiles(operation.message, setting)
      return visit.stream(operation, signal)
    case 'SubscribeToTask':
      return subscribe(operation, setting)
    case 'GetTask':
      return { task: visit.get(operation) }
    case 'ListTasks':
      return { page: visit.list(operation) }
    case 'CancelTask':
      return { task: await visit.cancel(operation.id, signal) }
    case 'CreateTaskPushNotificationConfig':
      return { config: await visit.createWebhook(operation) }
    case 'GetTaskPushNotificationConfig': {
      const { taskId, id = visit.listWebhooks(taskId)[0]?.id } = operation
      if (id === undefined) throw new TaskNotFoundError(`Task ${taskId} has no push notification config.`)
      return { config: visit.getWebhook({ taskId, id }) }
    }
    case 'ListTaskPushNotificationConfigs':
      return { configs: visit.listWebhooks(operation.taskId) }
    case 'DeleteTaskPushNotificationConfig':
      visit.deleteWebhook(operation)
      return { deleted: true }
    case 'GetExtendedAgentCard':
      return { card: await setting.extendedCard() }
  }
}

async function* subscribe({ id, evenIfEnded }: { id: string; evenIfEnded?: boolean }, { visit, signal }: Setting) {
  try {
    yield* visit.subscribe(id, signal)
  } catch (error) {
    if (!(evenIfEnded && error instanceof Refusal && error.code === 'already-ended')) throw error
    const task = visit.get({ id })
    yield [{ task }, { statusUpdate: { taskId: id, contextId: task.contextId, status: task.status } }]
  }
}

/** A file may come along with text, but a message with nothing that the agent can read would be paid for in vain. */
async function screenFiles({ parts }: Message, { takesFiles }: Setting): Promise<void> {
  const files = parts.filter((part) => part.raw !== undefined || part.url !== undefined)
  if (files.length === parts.length && !takesFiles()) {
    const type = files[0]?.mediaType ?? 'a file'
    throw new ContentTypeNotSupportedError(`This agent cannot read ${type}. Send it a text or data part.`)
  }
  for (const url of files.flatMap((file) => file.url ?? [])) {
    const { screenUrl } = await import('../../../agents/net/address-guard.ts')
    try {
      screenUrl(url)
    } catch (error) {
      throw new RequestMalformedError(`This file's address is refused. ${messageOf(error)}`)
    }
  }
}

function directReply({ id, contextId, status, artifacts = [], metadata }: Task): { message: Message } | undefined {
  const [reply, other] = artifacts
  if (status.state !== WIRE_STATES.completed || reply?.artifactId !== DIRECT_REPLY || other) return undefined
  return { message: { messageId: `${id}-reply`, contextId, role: 'ROLE_AGENT', parts: reply.parts, metadata } }
}
