import * as z from 'zod'
import { isJsonObject, type Json, type JsonObject, type Message } from './a2a.ts'
import { messageSchema } from './a2a-schema.ts'
import { messageOf, Refusal } from './refusal.ts'

const MISTAKES_SHOWN = 5

/** The message that a request carries, over any binding, and where in it. */
export function findMessage(request: Json): { message: JsonObject; path: string[] } | undefined {
  if (!isJsonObject(request)) return undefined
  const { params } = request
  const [holder, path] = isJsonObject(params) ? [params, ['params', 'message']] : [request, ['message']]
  return isJsonObject(holder.message) ? { message: holder.message, path } : undefined
}

/** The message of a request in any dialect, as a 1.0 message that starts a task and a conversation of its own. */
export function messageToResend(requestJson: string): Message {
  const found = findMessage(parse(requestJson))
  if (!found) throw new Refusal('bad-input', 'The request has no message. Put one under "params", as "message".')
  const { taskId: _task, contextId: _context, role, parts, content, ...rest } = found.message
  const given = parts ?? content
  const read = messageSchema.safeParse({
    ...rest,
    messageId: crypto.randomUUID(),
    role: role === 'user' || role === undefined ? 'ROLE_USER' : role,
    parts: Array.isArray(given) ? given.map(modernPart) : given,
  })
  if (read.success) return read.data
  const mistakes = read.error.issues
    .slice(0, MISTAKES_SHOWN)
    .map(({ path, message }) => `${z.core.toDotPath([...found.path, ...path])}: ${message}.`)
  throw new Refusal('bad-input', mistakes.join(' '))
}

function parse(text: string): Json {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new Refusal('bad-input', `This is not JSON: ${messageOf(error)}.`)
  }
}

/** Text and data parts differ between the dialects only by a tag, which the schema drops. Files need new names. */
function modernPart(part: Json): unknown {
  if (!isJsonObject(part) || !(isJsonObject(part.file) || (part.kind ?? part.type) === 'file')) return part
  const file = isJsonObject(part.file) ? part.file : part
  return {
    raw: file.bytes ?? file.fileWithBytes ?? file.data,
    url: file.uri ?? file.fileWithUri,
    filename: file.name,
    mediaType: file.mimeType,
    metadata: part.metadata,
  }
}
