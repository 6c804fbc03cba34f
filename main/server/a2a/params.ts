import { type Message, type Part, WIRE_STATES } from '../../../agents/domain/a2a.ts'
import type { ListParams } from '../../../agents/serving/caller-tasks.ts'
import type { SendParams } from '../../../agents/serving/visit.ts'
import type { WebhookParams } from '../../../agents/serving/webhooks.ts'
import type { Fields } from './fields.ts'

/** Readers of A2A 1.0 parameters. They refuse what the SDK's decoders would coerce, and drop unknown fields. */

const MAX_URL_LENGTH = 8192
const MAX_CREDENTIAL_LENGTH = 8192

// Both are in the order of their numbers in the protocol.
const ROLES = ['ROLE_UNSPECIFIED', 'ROLE_USER', 'ROLE_AGENT'] as const
const STATES = [
  'TASK_STATE_UNSPECIFIED',
  ...(
    ['submitted', 'working', 'completed', 'failed', 'canceled', 'input-required', 'rejected', 'auth-required'] as const
  ).map((state) => WIRE_STATES[state]),
] as const

/** What a dialect spells in its own way. */
export interface Spelling {
  partsKey?: string
  part(part: Fields): Part
  role(message: Fields): Message['role']
}

const CURRENT: Spelling = {
  part(part) {
    const content = { text: part.text('text'), raw: part.bytes('raw'), url: fileUrl(part, 'url') }
    const others = Object.values(content).filter((value) => value !== undefined).length
    // Null is a value that a data part may hold, but beside other content it only stands for "absent".
    const data = others === 0 ? part.json.data : part.get('data')
    if (others + Number(data !== undefined) !== 1) part.refuse('', 'must have exactly one of text, data, raw and url')
    return { ...content, data, filename: part.name('filename'), mediaType: part.name('mediaType') }
  },
  role: readRole,
}

export function readRole(message: Fields): Message['role'] {
  const role = message.choice('role', ROLES)
  return role && role !== 'ROLE_UNSPECIFIED' ? role : message.refuse('role', 'is required')
}

export function readMessage(params: Fields, spelling = CURRENT, fallbackId?: string): Message {
  const message = params.child('message') ?? params.refuse('message', 'is required')
  const { partsKey = 'parts' } = spelling
  const parts = message
    .children(partsKey)
    .map((part) => present({ ...spelling.part(part), metadata: part.child('metadata')?.json }))
  if (parts.length === 0) message.refuse(partsKey, 'must have at least one part')
  return present({
    messageId: message.name('messageId') ?? fallbackId ?? message.required('messageId'),
    role: spelling.role(message),
    parts,
    contextId: message.name('contextId'),
    taskId: message.name('taskId'),
    metadata: message.child('metadata')?.json,
    extensions: message.names('extensions'),
    referenceTaskIds: message.names('referenceTaskIds'),
  })
}

export function readSend(params: Fields): SendParams {
  const configuration = params.child('configuration')
  const webhook = configuration?.child('taskPushNotificationConfig')
  return {
    message: readMessage(params),
    configuration: configuration && {
      returnImmediately: configuration.flag('returnImmediately'),
      historyLength: configuration.count('historyLength'),
      taskPushNotificationConfig: webhook && readWebhook(webhook),
    },
  }
}

export function readWebhook(config: Fields, schemeOf = (auth: Fields) => auth.required('scheme')): WebhookParams {
  const auth = config.child('authentication')
  return {
    id: config.name('id'),
    url: config.required('url', MAX_URL_LENGTH),
    token: config.name('token', MAX_CREDENTIAL_LENGTH),
    authentication: auth && { scheme: schemeOf(auth), credentials: auth.name('credentials', MAX_CREDENTIAL_LENGTH) },
  }
}

export function readList(params: Fields): ListParams {
  const status = params.choice('status', STATES)
  const after = params.name('statusTimestampAfter')
  if (after && !(/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/i.test(after) && Number.isFinite(Date.parse(after)))) {
    params.refuse('statusTimestampAfter', 'must be a time such as 2026-01-31T12:00:00Z')
  }
  return {
    contextId: params.name('contextId'),
    status: status === 'TASK_STATE_UNSPECIFIED' ? undefined : status,
    pageSize: params.count('pageSize', 1, 100),
    pageToken: params.name('pageToken'),
    historyLength: params.count('historyLength'),
    statusTimestampAfter: after,
    includeArtifacts: params.flag('includeArtifacts'),
  }
}

export function fileUrl(file: Fields, name: string): string | undefined {
  return file.name(name, MAX_URL_LENGTH)
}

function present<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value
}
