import { isJsonObject, type Json } from '../../agents/domain/a2a.ts'

export interface Turn {
  role: string
  text: string
}

const ROLES = new Map([
  ['system', 'Instructions'],
  ['developer', 'Instructions'],
  ['user', 'User'],
  ['assistant', 'Assistant'],
  ['model', 'Assistant'],
  ['tool', 'Tool result'],
  ['function_call', 'Assistant'],
  ['function_call_output', 'Tool result'],
])
const FILE_FIELDS = ['image_url', 'file', 'file_data', 'source', 'inlineData']

/** The words of a message or of a part of one, in any provider's shape. What it does not know stays JSON. */
function wordsOf(value: Json | undefined): string {
  if (value === undefined || value === null) return ''
  if (Array.isArray(value)) return value.map(wordsOf).filter(Boolean).join('\n\n')
  if (!isJsonObject(value)) return String(value)
  if (FILE_FIELDS.some((field) => field in value)) return '(An attached file)'
  const args = value.arguments ?? value.args ?? value.input
  if (typeof value.name === 'string' && args !== undefined) {
    return `Calls ${value.name} with ${typeof args === 'string' ? args : JSON.stringify(args)}`
  }
  const { text, content, parts, output, tool_calls, calls, function: called, functionCall } = value
  const inner = [text, content, parts, output, tool_calls, calls, called, functionCall].filter((v) => v !== undefined)
  return inner.length > 0 ? wordsOf(inner) : JSON.stringify(value)
}

/** A request as the conversation that it holds. */
export function turnsOf(request: Json): Turn[] {
  if (!isJsonObject(request)) return [{ role: 'Request', text: wordsOf(request) }]
  const system = wordsOf(request.system ?? request.instructions ?? request.systemInstruction)
  const messages = request.messages ?? request.input ?? request.contents
  if (!Array.isArray(messages)) return [{ role: 'Request', text: JSON.stringify(request, null, 2) }]
  const turns = messages.map((message) => {
    const role = isJsonObject(message) ? String(message.role ?? message.type) : ''
    return { role: ROLES.get(role) ?? 'Other', text: wordsOf(message) }
  })
  return system ? [{ role: 'Instructions', text: system }, ...turns] : turns
}

export function replyOf(reply: Json): Turn {
  return { role: 'Reply', text: wordsOf(reply) }
}

/** Text that is not JSON, as one that was cut short, stands for itself. */
export function parsed(text: string): Json {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
