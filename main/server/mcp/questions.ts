import { randomUUID } from 'node:crypto'
import { type ClientCapabilities, inputResponse } from '@modelcontextprotocol/server'
import type { Message, Part } from '../../../agents/domain/a2a.ts'

export function canElicit(capabilities: ClientCapabilities | undefined): boolean {
  const modes = capabilities?.elicitation
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined)
}

export function elicitationOf(message: string) {
  const answer = { type: 'string' as const, title: 'Answer', minLength: 1 }
  const requestedSchema = { type: 'object' as const, properties: { answer }, required: ['answer'] }
  return { method: 'elicitation/create' as const, params: { mode: 'form' as const, message, requestedSchema } }
}

/** The words given for this question. Null if it was declined or left empty; undefined if there is no response to it. */
export function answerIn(responses: Record<string, unknown> | undefined, key: string): string | null | undefined {
  const response = inputResponse(responses, key)
  if (response.kind !== 'elicit') return undefined
  const answer = response.action === 'accept' && response.content?.answer
  return typeof answer === 'string' && answer.trim() ? answer : null
}

export function messageWith(parts: Part[], ids: Pick<Message, 'taskId' | 'contextId'> = {}): Message {
  return { messageId: randomUUID(), role: 'ROLE_USER', parts, ...ids }
}
