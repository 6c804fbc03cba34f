import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server'
import { artifactsText, type Part, type Task, textOf } from '../../../agents/domain/a2a.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { WAITING_FOR } from '../../../agents/domain/serving.ts'
import { hasEnded, isPaused } from '../../../agents/domain/task-state.ts'
import { stateOf } from '../a2a/operations.ts'

/** It is no credential: only the caller that sent the task can reach it. */
export const handleOf = (agent: string, { id }: Task) => `${agent}.${id}`

export function readHandle(handle: string): { agent: string; taskId: string } {
  const [, agent, taskId] = /^(.+)\.([\da-f-]{36})$/.exec(handle.trim()) ?? []
  if (agent && taskId) return { agent, taskId }
  throw new Refusal('bad-input', 'This is not a handle. Give one exactly as an earlier result had it.')
}

export const statusText = ({ status }: Pick<Task, 'status'>) => textOf(status.message?.parts ?? [])

/** What the task asks of its caller. Each question has a key of its own, so a late answer cannot go to the next one. */
export function questionOf(task: Task): { key: string; text: string } | undefined {
  const { message } = task.status
  return message?.metadata?.[WAITING_FOR] === 'caller' ? { key: message.messageId, text: statusText(task) } : undefined
}

/** `converses` adds how to go on from an answer. Some clients show their model only the text, so it has the handle too. */
export function resultOf(agent: string, task: Task, converses: boolean): CallToolResult {
  const state = stateOf(task.status.state)
  const handle = handleOf(agent, task)
  const parts = (task.artifacts ?? []).flatMap((artifact) => artifact.parts)
  const text = artifactsText(task.artifacts ?? [])
  const data = parts.filter((part) => part.data !== undefined).map((part) => part.data)
  const question = questionOf(task)?.text
  const reason = question === undefined && state !== 'completed' ? statusText(task) : ''
  const isError = hasEnded(state) && state !== 'completed'

  const advice = () => {
    if (question !== undefined) return `${question}\n\nTo answer, call ask_${agent} with the handle "${handle}".`
    if (isError) return `The task ${state === 'failed' ? state : `was ${state}`}. ${reason}`.trim()
    if (state === 'completed') return converses ? `To continue, call ask_${agent} with the handle "${handle}".` : ''
    return `${reason || 'The task is still working.'} Call check_task with the handle "${handle}" later.`
  }
  return {
    content: [
      ...textBlock(text),
      ...parts.flatMap((part, index) => fileBlock(part, `${handle}/${index}`)),
      ...textBlock(advice()),
    ],
    structuredContent: {
      state,
      handle,
      ...(text && { text }),
      ...(data.length > 0 && { data: data.length === 1 ? data[0] : data }),
      ...(isPaused(state) && { waitingFor: question === undefined ? 'owner' : 'caller' }),
      ...(question !== undefined && { question }),
      ...(reason && { reason }),
    },
    isError,
  }
}

export const textBlock = (text: string): ContentBlock[] => (text ? [{ type: 'text', text }] : [])

function fileBlock({ raw, url, filename = 'file', mediaType }: Part, place: string): ContentBlock[] {
  if (url !== undefined) return [{ type: 'resource_link', uri: url, name: filename, mimeType: mediaType }]
  if (raw === undefined) return []
  const mimeType = mediaType ?? 'application/octet-stream'
  if (/^image\/(png|jpeg|gif|webp)$/.test(mimeType)) return [{ type: 'image', data: raw, mimeType }]
  const uri = `switchboard://files/${place}/${encodeURIComponent(filename.toWellFormed())}`
  return [{ type: 'resource', resource: { uri, mimeType, blob: raw } }]
}
