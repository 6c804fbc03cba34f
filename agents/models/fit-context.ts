import type { ChatMessage, ModelRequest } from './model.ts'

/** On the low side for prose, since code, numbers and JSON make more tokens. */
const BYTES_PER_TOKEN = 3
const MESSAGE_BYTES = 16
const KEPT_CHARS = 300
const GAP = '\n[Part of this result is left out, to fit the context.]\n'

/** The room for a prompt in a window. A generous output cap must not crowd the prompt out of a small one. */
export function roomBytes(contextTokens: number, maxOutputTokens: number): number {
  return Math.floor((contextTokens - Math.min(maxOutputTokens, contextTokens / 4)) * BYTES_PER_TOKEN)
}

export function promptBytes({ system, tools, messages }: ModelRequest): number {
  return messages.reduce((sum, message) => sum + sizeOf(message), Buffer.byteLength(system + JSON.stringify(tools)))
}

/**
 * Drops the oldest earlier turns, then shortens tool results from the oldest on, until the prompt fits. The present
 * request stays whole, so the result may still be too large. Gives the same object back if nothing was left out.
 */
export function fitContext(request: ModelRequest, room: number): ModelRequest {
  if (room === Number.POSITIVE_INFINITY) return request
  const before = promptBytes(request) - room
  const presentAt = request.presentAt ?? findPresent(request)
  let excess = before
  let dropped = 0
  for (const message of request.messages) {
    // A turn goes as a whole, from one user message to the next, so no call loses its result.
    if (dropped >= presentAt || (excess <= 0 && message.role === 'user')) break
    excess -= sizeOf(message)
    dropped += 1
  }
  const messages = request.messages.slice(dropped).map((message) => {
    if (excess <= 0 || message.role !== 'tool' || message.text.length <= 2 * KEPT_CHARS + GAP.length) return message
    const { text } = message
    const share = 1 - (excess + GAP.length) / Buffer.byteLength(text)
    const head = Math.max(KEPT_CHARS, Math.floor(text.length * share) - KEPT_CHARS)
    // The end stays, since it closes the mark around another's text.
    const short = { ...message, text: `${text.slice(0, head)}${GAP}${text.slice(-KEPT_CHARS)}`.toWellFormed() }
    excess -= sizeOf(message) - sizeOf(short)
    return short
  })
  return excess === before ? request : { ...request, messages, presentAt: presentAt - dropped }
}

/** Earlier turns have no calls. A correction looks like a request, so after one, nothing counts as earlier. */
function findPresent({ messages, mustCall }: ModelRequest): number {
  const firstCall = messages.findIndex((message) => message.role === 'assistant' && message.calls.length > 0)
  const opening = firstCall < 0 ? messages : messages.slice(0, firstCall)
  return mustCall ? 0 : opening.findLastIndex(({ role }) => role === 'user')
}

function sizeOf(message: ChatMessage): number {
  const calls = message.role === 'assistant' ? message.calls.map(({ name, args }) => name + args).join('') : ''
  return MESSAGE_BYTES + Buffer.byteLength(message.text) + Buffer.byteLength(calls)
}
