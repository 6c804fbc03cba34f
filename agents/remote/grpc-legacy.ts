import { Role, roleToJSON, taskStateToJSON } from '@a2a-js/sdk'
import { LegacyA2AService } from '@a2a-js/sdk/compat/v0_3/server/grpc'
import { isJsonObject, type Json } from '../domain/a2a.ts'
import { listIn, objectIn, textIn } from './foreign-json.ts'

/** A method, with the way between its messages and their JSON. */
export interface GrpcMethod {
  definition: {
    path: string
    responseStream: boolean
    requestSerialize(message: never): Buffer
    responseDeserialize(bytes: Buffer): unknown
  }
  fromJson(json: Json): unknown
  toJson(message: never): unknown
}

// The SDK exports the service of 0.3 without the JSON forms of its messages, so those are made here.
export const LEGACY_METHODS = {
  send: { definition: LegacyA2AService.sendMessage, fromJson: sendRequest, toJson },
  stream: { definition: LegacyA2AService.sendStreamingMessage, fromJson: sendRequest, toJson },
  get: { definition: LegacyA2AService.getTask, fromJson: objectIn, toJson },
  cancel: { definition: LegacyA2AService.cancelTask, fromJson: objectIn, toJson },
  subscribe: { definition: LegacyA2AService.taskSubscription, fromJson: objectIn, toJson },
} satisfies Record<string, GrpcMethod>

function sendRequest(json: Json): unknown {
  const { message, configuration } = objectIn(json)
  const { content, ...ids } = objectIn(message)
  return {
    request: {
      contextId: '',
      taskId: '',
      ...ids,
      role: Role.ROLE_USER,
      content: listIn(content).map(part),
      extensions: [],
    },
    configuration: { ...objectIn(configuration), acceptedOutputModes: [] },
  }
}

function part(json: Json): unknown {
  const { text, data, file } = objectIn(json)
  if (!file) return { part: data ? { $case: 'data', value: data } : { $case: 'text', value: text } }
  const { fileWithUri, fileWithBytes, mimeType = '' } = objectIn(file)
  const content = fileWithUri
    ? { $case: 'fileWithUri', value: fileWithUri }
    : { $case: 'fileWithBytes', value: Buffer.from(textIn(fileWithBytes) ?? '', 'base64') }
  return { part: { $case: 'file', value: { file: content, mimeType } } }
}

function toJson(value: unknown): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64')
  if (value instanceof Date) return value.toISOString()
  if (Array.isArray(value)) return value.map(toJson)
  if (!isJsonObject(value)) return value
  const fields = Object.entries(value).flatMap(([key, field]): [string, unknown][] => {
    if (field === undefined) return []
    if (key === 'metadata') return [[key, field]]
    if (key === 'state') return [[key, taskStateToJSON(Number(field))]]
    if (key === 'role') return [[key, roleToJSON(Number(field))]]
    const { $case, value: chosen } = objectIn(field)
    if (typeof $case !== 'string') return [[key, toJson(field)]]
    return [[$case === 'msg' ? 'message' : $case, $case === 'data' ? chosen : toJson(chosen)]]
  })
  return Object.fromEntries(fields)
}
