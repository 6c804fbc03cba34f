import { v7 as uuid } from 'uuid'
import { isJsonObject, type Part } from '../../../agents/domain/a2a.ts'
import type { SendParams } from '../../../agents/serving/visit.ts'
import type { WebhookConfig, WebhookParams } from '../../../agents/serving/webhooks.ts'
import type { Fields } from './fields.ts'
import { fileUrl, readMessage, readWebhook, type Spelling } from './params.ts'

/** Readers of 0.3 and early parameters. Clients of that time mix the two spellings, so both take either. */

const OLDER: Spelling = {
  part(part) {
    const kind = part.name('kind') ?? part.name('type') ?? ['text', 'file', 'data'].find((key) => key in part.json)
    if (kind === 'text') return { text: part.text('text') ?? part.refuse('text', 'is required') }
    if (kind === 'file') return filePart(part.child('file') ?? part)
    if (kind !== 'data') return part.refuse('', 'must be a text, file or data part')
    const data = part.get('data') ?? part.refuse('data', 'is required')
    // The official SDKs carry what is not an object through 0.3 in this wrapping.
    const wrapped = part.child('metadata')?.json.data_part_compat === true && isJsonObject(data)
    return { data: wrapped ? (data.value ?? null) : data }
  },
  role(message) {
    const role = message.name('role')
    if (role !== 'user' && role !== 'agent') message.refuse('role', 'must be "user" or "agent"')
    return role === 'user' ? 'ROLE_USER' : 'ROLE_AGENT'
  },
}

function filePart(file: Fields): Part {
  const raw = file.bytes('bytes') ?? file.bytes('data')
  const url = fileUrl(file, 'uri')
  if ((raw === undefined) === (url === undefined)) file.refuse('', 'must have either its content in base64 or a uri')
  return { raw, url, filename: file.name('name'), mediaType: file.name('mimeType') }
}

export function readOlderWebhook(config: Fields): WebhookParams {
  return readWebhook(config, (auth) => auth.names('schemes')?.[0] || auth.refuse('schemes', 'must name a scheme'))
}

export function writeOlderWebhook({ taskId: _, authentication: auth, ...config }: WebhookConfig): object {
  return { ...config, authentication: auth && { schemes: [auth.scheme], credentials: auth.credentials } }
}

export function readSend03(params: Fields): SendParams {
  const configuration = params.child('configuration')
  const webhook = configuration?.child('pushNotificationConfig')
  return {
    message: readMessage(params, OLDER),
    configuration: {
      returnImmediately: configuration?.flag('blocking') === false,
      historyLength: configuration?.count('historyLength'),
      taskPushNotificationConfig: webhook && readOlderWebhook(webhook),
    },
  }
}

/** Early messages have no id, and name their task and context beside them. */
export function readEarlySend(params: Fields): SendParams {
  const message = readMessage(params, OLDER, uuid())
  const taskId = message.taskId ?? params.name('taskId') ?? params.name('id')
  const contextId = message.contextId ?? params.name('contextId') ?? params.name('sessionId')
  const webhook = params.child('pushNotification')
  return {
    message: { ...message, ...(taskId && { taskId }), ...(contextId && { contextId }) },
    configuration: { historyLength: 0, taskPushNotificationConfig: webhook && readOlderWebhook(webhook) },
  }
}
