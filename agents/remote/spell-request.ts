import { v7 as uuid } from 'uuid'
import { isJsonObject, type JsonObject, type Message, type Part } from '../domain/a2a.ts'
import { COST_EXTENSION } from '../domain/serving.ts'
import type { Outgoing } from './http.ts'
import type { Route } from './routes.ts'

export type Operation =
  | { name: 'send' | 'stream'; message: Message; blocking: boolean }
  | { name: 'get' | 'cancel' | 'subscribe'; taskId: string }

export interface Request extends Outgoing {
  method: string
}

const METHODS = {
  '1.0': {
    send: 'SendMessage',
    stream: 'SendStreamingMessage',
    get: 'GetTask',
    cancel: 'CancelTask',
    subscribe: 'SubscribeToTask',
  },
  '0.3': {
    send: 'message/send',
    stream: 'message/stream',
    get: 'tasks/get',
    cancel: 'tasks/cancel',
    subscribe: 'tasks/resubscribe',
  },
  early: {
    send: 'tasks/send',
    stream: 'tasks/sendSubscribe',
    get: 'tasks/get',
    cancel: 'tasks/cancel',
    subscribe: 'tasks/resubscribe',
  },
}
/** Some agents leave their answer only in the history, as its last message. */
const HISTORY = { historyLength: 1 }

/** An operation as the route's dialect and binding spell it, without the credential. */
export function spellRequest(route: Route, operation: Operation): Request {
  const { binding, dialect } = route
  const { name } = operation
  const headers = {
    ...(binding !== 'GRPC' && {
      'content-type': 'application/json',
      accept: name === 'stream' || name === 'subscribe' ? 'text/event-stream' : 'application/json',
    }),
    ...(dialect !== 'early' && { 'a2a-version': dialect }),
    [dialect === '1.0' ? 'a2a-extensions' : 'x-a2a-extensions']: COST_EXTENSION,
  }
  const method = METHODS[dialect][name]
  const params = paramsOf(route, operation)
  const post = { method, headers, verb: 'POST', url: route.url } as const
  const below = (path: string) =>
    new URL(route.url.origin + route.url.pathname.replace(/\/+$/, '') + path + route.url.search)
  const task = 'taskId' in operation ? `/tasks/${encodeURIComponent(operation.taskId.toWellFormed())}` : ''
  if (dialect === 'early' && name === 'subscribe') return { ...post, verb: 'GET', url: below(`${task}/stream`) }
  if (binding === 'JSONRPC') return { ...post, body: { jsonrpc: '2.0', id: uuid(), method, params } }
  if (binding === 'GRPC') return { ...post, body: params }

  const root = dialect === '0.3' ? '/v1' : route.tenant ? `/${encodeURIComponent(route.tenant.toWellFormed())}` : ''
  if (!task) return { ...post, url: below(`${root}/message:${name}`), body: params }
  if (name === 'cancel') return { ...post, url: below(`${root}${task}:cancel`), body: {} }
  if (name === 'subscribe') return { ...post, verb: 'GET', url: below(`${root}${task}:subscribe`) }
  const url = below(root + task)
  url.searchParams.set('historyLength', String(HISTORY.historyLength))
  return { ...post, verb: 'GET', url }
}

function paramsOf({ dialect, binding, tenant }: Route, operation: Operation): JsonObject {
  const scope = dialect === '1.0' && tenant ? { tenant } : undefined
  // Outside JSON-RPC, 0.3 is the JSON of its protocol buffers, which differs from its own.
  const isProto = dialect === '0.3' && binding !== 'JSONRPC'
  if ('taskId' in operation) {
    const { name, taskId } = operation
    return json({
      ...scope,
      ...(isProto ? { name: `tasks/${taskId}` } : { id: taskId }),
      ...(name === 'get' && HISTORY),
    })
  }
  const { blocking, message } = operation
  const { parts: marked, taskId, contextId, messageId } = message
  const parts = marked.map(withoutSourceMark)
  const ids = { messageId, taskId, contextId }
  if (dialect === '1.0') {
    const configuration = { ...HISTORY, returnImmediately: blocking ? undefined : true }
    return json({ ...scope, message: { ...ids, role: 'ROLE_USER', parts }, configuration })
  }
  if (dialect === 'early') {
    // Here the client names the task. The message's id serves, so that each send has its own.
    return json({
      id: taskId ?? messageId,
      sessionId: contextId,
      message: { role: 'user', parts: parts.map(earlyPart) },
    })
  }
  const spelt = isProto
    ? { role: 'ROLE_USER', content: parts.map(protoPart) }
    : { kind: 'message', role: 'user', parts: parts.map((part) => taggedPart('kind', part)) }
  return json({ message: { ...ids, ...spelt }, configuration: { ...HISTORY, blocking } })
}

/** Drops what is undefined. */
const json = (value: object): JsonObject => JSON.parse(JSON.stringify(value))

/** `metadata.from` tells our own prompts whose text a part is. It means nothing outside, and is never taken from there. */
export function withoutSourceMark({ metadata, ...part }: Part): Part {
  const { from, ...others } = metadata ?? {}
  return Object.keys(others).length > 0 ? { ...part, metadata: others } : part
}

/** Before 1.0, data had to be an object. */
const asObject = ({ data }: Part) => (isJsonObject(data) ? data : { value: data })
const isFile = ({ text, data }: Part) => text === undefined && data === undefined

function taggedPart(tag: 'kind' | 'type', part: Part): object {
  const { text, raw, url, filename, mediaType, metadata } = part
  if (isFile(part))
    return { [tag]: 'file', file: { name: filename, mimeType: mediaType, bytes: raw, uri: url }, metadata }
  return text === undefined ? { [tag]: 'data', data: asObject(part), metadata } : { [tag]: 'text', text, metadata }
}

/** Early servers read a file's fields either nested or flat, and their cards do not say which. */
function earlyPart(part: Part): object {
  return {
    ...taggedPart('type', part),
    ...(isFile(part) && { mimeType: part.mediaType, data: part.raw, uri: part.url }),
  }
}

function protoPart(part: Part): object {
  if (isFile(part)) return { file: { fileWithBytes: part.raw, fileWithUri: part.url, mimeType: part.mediaType } }
  return part.text === undefined ? { data: { data: asObject(part) } } : { text: part.text }
}
