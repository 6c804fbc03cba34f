import { type Artifact, isJsonObject, type Message, type Part, type TaskStatus } from '../../../agents/domain/a2a.ts'
import type { SendParams } from '../../../agents/serving/visit.ts'
import type { WebhookConfig } from '../../../agents/serving/webhooks.ts'
import { protoCard03 } from './cards.ts'
import { type Codec, CURRENT } from './dialect.ts'
import { type Failure, type Fault, restFailure, rpcErrorOf } from './faults.ts'
import type { Fields } from './fields.ts'
import { readOlderWebhook, writeOlderWebhook } from './older-params.ts'
import { endsStream } from './operations.ts'
import { fileUrl, readMessage, readRole, type Spelling } from './params.ts'

const SPELLING: Spelling = {
  partsKey: 'content',
  role: readRole,
  part(part) {
    const [text, file, data] = [part.text('text'), part.child('file'), part.child('data')]
    const [raw, url] = [file?.bytes('fileWithBytes'), file && fileUrl(file, 'fileWithUri')]
    if ([text, raw, url, data].filter((content) => content !== undefined).length !== 1) {
      part.refuse('', 'must have exactly one of text, file and data')
    }
    const about = { filename: file?.name('name'), mediaType: file?.name('mimeType') }
    return { text, raw, url, data: data && (data.get('data') ?? {}), ...about }
  },
}

/** 0.3 over HTTP+JSON, which is spelt as that version's protocol buffers are, and not as its JSON-RPC is. */
export const V03_REST: Codec = {
  dialect: '0.3',
  methods: {
    ...CURRENT.methods,
    SendMessage: (params) => ({ name: 'SendMessage', ...readSend(params) }),
    SendStreamingMessage: (params) => ({ name: 'SendStreamingMessage', ...readSend(params) }),
    CreateTaskPushNotificationConfig(params) {
      const config = (params.child('config') ?? params).child('pushNotificationConfig')
      const webhook = readOlderWebhook(config ?? params.refuse('pushNotificationConfig', 'is required'))
      return { name: 'CreateTaskPushNotificationConfig', taskId: params.required('taskId'), ...webhook }
    },
  },
  write(outcome, operation) {
    if ('task' in outcome) {
      const { status, artifacts, history } = outcome.task
      const written = {
        status: statusOf(status),
        artifacts: artifacts?.map(artifactOf),
        history: history?.map(messageOf),
      }
      return CURRENT.write({ task: { ...outcome.task, ...written } } as typeof outcome, operation)
    }
    if ('message' in outcome) return { message: messageOf(outcome.message) }
    if ('statusUpdate' in outcome) {
      const update = outcome.statusUpdate
      return { statusUpdate: { ...update, status: statusOf(update.status), final: endsStream(outcome) } }
    }
    if ('artifactUpdate' in outcome) {
      return { artifactUpdate: { ...outcome.artifactUpdate, artifact: artifactOf(outcome.artifactUpdate.artifact) } }
    }
    if ('card' in outcome) return protoCard03(outcome.card)
    if ('config' in outcome) return configOf(outcome.config)
    return 'configs' in outcome ? { configs: outcome.configs.map(configOf) } : CURRENT.write(outcome, operation)
  },
}

export function failure03(fault: Fault): Failure {
  const { code, message } = rpcErrorOf(fault)
  return { status: restFailure(fault).status, body: { code, message } }
}

function readSend(params: Fields): SendParams {
  const configuration = params.child('configuration')
  const webhook = configuration?.child('pushNotification')
  return {
    message: readMessage(params, SPELLING),
    configuration: configuration && {
      // ProtoJSON leaves out false and 0.
      returnImmediately: !configuration.flag('blocking'),
      historyLength: configuration.count('historyLength') || undefined,
      taskPushNotificationConfig: webhook && readOlderWebhook(webhook),
    },
  }
}

function partOf({ text, data, raw, url, mediaType }: Part) {
  if (text !== undefined) return { text }
  if (data !== undefined) return { data: { data: isJsonObject(data) ? data : { value: data } } }
  return { file: { fileWithBytes: raw, fileWithUri: url, mimeType: mediaType } }
}

function messageOf({ parts, referenceTaskIds: _, ...message }: Message) {
  return { ...message, content: parts.map(partOf) }
}

function artifactOf(artifact: Artifact) {
  return { ...artifact, parts: artifact.parts.map(partOf) }
}

function statusOf({ state, message, timestamp }: TaskStatus) {
  return { state: state.replace('CANCELED', 'CANCELLED'), message: message && messageOf(message), timestamp }
}

function configOf(config: WebhookConfig) {
  const name = `tasks/${config.taskId}/pushNotificationConfigs/${config.id}`
  return { name, pushNotificationConfig: writeOlderWebhook(config) }
}
