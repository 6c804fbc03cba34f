import type { JsonObject, StreamEvent, Task } from '../../../agents/domain/a2a.ts'
import type { Dialect } from '../../../agents/domain/remote.ts'
import type { ListParams, TaskPage } from '../../../agents/serving/caller-tasks.ts'
import type { SendParams } from '../../../agents/serving/visit.ts'
import type { WebhookConfig, WebhookParams } from '../../../agents/serving/webhooks.ts'
import type { Fields } from './fields.ts'
import { readList, readSend, readWebhook } from './params.ts'

/** A request that has been validated, in the terms of A2A 1.0. */
export type Operation =
  | ({ name: 'SendMessage' | 'SendStreamingMessage' } & SendParams)
  | { name: 'GetTask'; id: string; historyLength?: number }
  | ({ name: 'ListTasks' } & ListParams)
  | { name: 'CancelTask'; id: string }
  /** With `evenIfEnded`, a finished task is streamed as one event, not refused. */
  | { name: 'SubscribeToTask'; id: string; evenIfEnded?: boolean }
  | ({ name: 'CreateTaskPushNotificationConfig'; taskId: string } & WebhookParams)
  | { name: 'GetTaskPushNotificationConfig'; taskId: string; id?: string }
  | { name: 'ListTaskPushNotificationConfigs'; taskId: string }
  | { name: 'DeleteTaskPushNotificationConfig'; taskId: string; id: string }
  | { name: 'GetExtendedAgentCard' }

/** What an operation gives. A stream is a series of these. */
export type Outcome =
  | StreamEvent
  | { page: TaskPage }
  | { config: WebhookConfig }
  | { configs: WebhookConfig[] }
  | { card: JsonObject }
  | { deleted: true }

/** How one dialect is read and written. */
export interface Codec {
  dialect: Dialect
  methods: Record<string, (params: Fields) => Operation>
  write(outcome: Outcome, operation: Operation['name']): unknown
}

const configIn = (params: Fields) => ({ taskId: params.required('taskId'), id: params.required('id') })

const READERS: Record<Operation['name'], (params: Fields) => Operation> = {
  SendMessage: (params) => ({ name: 'SendMessage', ...readSend(params) }),
  SendStreamingMessage: (params) => ({ name: 'SendStreamingMessage', ...readSend(params) }),
  GetTask: (params) => ({ name: 'GetTask', id: params.required('id'), historyLength: params.count('historyLength') }),
  ListTasks: (params) => ({ name: 'ListTasks', ...readList(params) }),
  CancelTask: (params) => ({ name: 'CancelTask', id: params.required('id') }),
  SubscribeToTask: (params) => ({ name: 'SubscribeToTask', id: params.required('id') }),
  CreateTaskPushNotificationConfig: (params) => ({
    name: 'CreateTaskPushNotificationConfig',
    taskId: params.required('taskId'),
    ...readWebhook(params),
  }),
  GetTaskPushNotificationConfig: (params) => ({ name: 'GetTaskPushNotificationConfig', ...configIn(params) }),
  ListTaskPushNotificationConfigs: (params) => ({
    name: 'ListTaskPushNotificationConfigs',
    taskId: params.required('taskId'),
  }),
  DeleteTaskPushNotificationConfig: (params) => ({ name: 'DeleteTaskPushNotificationConfig', ...configIn(params) }),
  GetExtendedAgentCard: () => ({ name: 'GetExtendedAgentCard' }),
}

export const readCurrent = (method: Operation['name'], params: Fields) => READERS[method](params)

export const CURRENT: Codec = {
  dialect: '1.0',
  methods: READERS,
  write(outcome, operation) {
    if ('task' in outcome) return operation === 'GetTask' || operation === 'CancelTask' ? outcome.task : outcome
    if ('page' in outcome) return outcome.page
    if ('config' in outcome) return outcome.config
    if ('configs' in outcome) return { ...outcome, nextPageToken: '' }
    if ('card' in outcome) return outcome.card
    return 'deleted' in outcome ? {} : outcome
  },
}

export function knows(codec: Codec, method: string): boolean {
  return Object.hasOwn(codec.methods, method)
}

export function statusIn(outcome: Outcome): Task['status'] | undefined {
  if ('task' in outcome) return outcome.task.status
  return 'statusUpdate' in outcome ? outcome.statusUpdate.status : undefined
}
