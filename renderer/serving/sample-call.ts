import { curlOf } from '../../agents/domain/curl.ts'
import { entryOf, type TeamDoc, USER } from '../../agents/domain/team.ts'
import { agentOf } from '../team/agent-edits.ts'

export const TOKEN_VARIABLE = 'TOKEN'

/** Something that the agent is likely to understand. */
export function samplePrompt(doc: TeamDoc, id: string): string {
  const suggested = entryOf(doc) === id ? doc.prompts?.[0] : undefined
  const pattern = agentOf(doc, id)?.skills?.flatMap((skill) => skill.patterns ?? [])[0]
  return suggested ?? pattern?.replace(/[{}]/g, '') ?? 'What can you do?'
}

/**
 * A curl line that sends `text` to an agent. The server takes a message id that it has seen for a retry, so the shell
 * adds to `idPrefix` each time that the line is run.
 */
export function sampleCall(servedUrl: string, agent: string, text: string, idPrefix: string): string {
  const message = { messageId: idPrefix, role: 'ROLE_USER', parts: [{ text }] }
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } })
  const unsent = { seq: 0, at: 0, runId: '', taskId: '', summary: '', sizeBytes: 0 }
  const row = { ...unsent, kind: 'request', method: 'SendMessage', from: USER, to: agent } as const
  const line = curlOf({ row, body, findings: [] }, servedUrl) ?? ''
  const opening = `"messageId":"${idPrefix}`
  return line.replace(opening, () => `${opening}-'"$(date +%s)-$RANDOM"'`)
}
