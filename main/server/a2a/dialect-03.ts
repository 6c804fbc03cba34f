import { StreamResponse } from '@a2a-js/sdk'
import { V03PushNotificationSerializer } from '@a2a-js/sdk/compat/v0_3/server'
import type { Part, StreamEvent } from '../../../agents/domain/a2a.ts'
import type { WebhookConfig } from '../../../agents/serving/webhooks.ts'
import type { Codec } from './dialect.ts'
import { readOlderWebhook, readSend03, writeOlderWebhook } from './older-params.ts'
import { endsStream } from './operations.ts'

const serializer = new V03PushNotificationSerializer()

export const V03: Codec = {
  dialect: '0.3',
  methods: {
    'message/send': (params) => ({ name: 'SendMessage', ...readSend03(params) }),
    'message/stream': (params) => ({ name: 'SendStreamingMessage', ...readSend03(params) }),
    'tasks/get': (params) => ({
      name: 'GetTask',
      id: params.required('id'),
      historyLength: params.count('historyLength'),
    }),
    'tasks/cancel': (params) => ({ name: 'CancelTask', id: params.required('id') }),
    'tasks/resubscribe': (params) => ({ name: 'SubscribeToTask', id: params.required('id') }),
    'tasks/pushNotificationConfig/set': (params) => ({
      name: 'CreateTaskPushNotificationConfig',
      taskId: params.required('taskId'),
      ...readOlderWebhook(
        params.child('pushNotificationConfig') ?? params.refuse('pushNotificationConfig', 'is required'),
      ),
    }),
    'tasks/pushNotificationConfig/get': (params) => ({
      name: 'GetTaskPushNotificationConfig',
      taskId: params.required('id'),
      id: params.name('pushNotificationConfigId'),
    }),
    'tasks/pushNotificationConfig/list': (params) => ({
      name: 'ListTaskPushNotificationConfigs',
      taskId: params.required('id'),
    }),
    'tasks/pushNotificationConfig/delete': (params) => ({
      name: 'DeleteTaskPushNotificationConfig',
      taskId: params.required('id'),
      id: params.required('pushNotificationConfigId'),
    }),
    'agent/getAuthenticatedExtendedCard': () => ({ name: 'GetExtendedAgentCard' }),
  },
  write(outcome) {
    if ('config' in outcome) return configOf(outcome.config)
    if ('configs' in outcome) return outcome.configs.map(configOf)
    if ('card' in outcome) return outcome.card
    return 'deleted' in outcome || 'page' in outcome ? null : eventOf(outcome)
  },
}

function eventOf(event: StreamEvent): object {
  const written = JSON.parse(serializer.serialize(StreamResponse.fromJSON(withNullsBoxed(event))).body)
  // The SDK does not mark a pause as final, though the stream closes there.
  return 'statusUpdate' in event ? { ...written, final: endsStream(event) } : written
}

/** The SDK boxes any data that is not an object, as 0.3 needs, but takes null for a part without content. */
function withNullsBoxed(event: StreamEvent): StreamEvent {
  if ('message' in event) return { message: boxIn(event.message) }
  if ('artifactUpdate' in event) {
    return { artifactUpdate: { ...event.artifactUpdate, artifact: boxIn(event.artifactUpdate.artifact) } }
  }
  if (!('task' in event)) return event
  const { artifacts, history } = event.task
  return { task: { ...event.task, artifacts: artifacts?.map(boxIn), history: history?.map(boxIn) } }
}

function boxIn<Holder extends { parts: Part[] }>(holder: Holder): Holder {
  const parts = holder.parts.map((part) =>
    part.data === null
      ? { ...part, data: { value: null }, metadata: { ...part.metadata, data_part_compat: true } }
      : part,
  )
  return { ...holder, parts }
}

function configOf(config: WebhookConfig): object {
  return { taskId: config.taskId, pushNotificationConfig: writeOlderWebhook(config) }
}
