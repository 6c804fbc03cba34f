/** A2A 1.0 as it is spelt in JSON. The engine works on this form, so an envelope is recorded without conversion. */

export type Json = string | number | boolean | null | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

/** Has exactly one of `text`, `data`, `raw` (base64) and `url`. */
export interface Part {
  text?: string
  data?: Json
  raw?: string
  url?: string
  filename?: string
  mediaType?: string
  metadata?: JsonObject
}

export interface Message {
  messageId: string
  role: 'ROLE_USER' | 'ROLE_AGENT'
  parts: Part[]
  contextId?: string
  taskId?: string
  metadata?: JsonObject
  extensions?: string[]
  referenceTaskIds?: string[]
}

export interface Artifact {
  artifactId: string
  name?: string
  description?: string
  parts: Part[]
  metadata?: JsonObject
}

export const WIRE_STATES = {
  submitted: 'TASK_STATE_SUBMITTED',
  working: 'TASK_STATE_WORKING',
  'input-required': 'TASK_STATE_INPUT_REQUIRED',
  'auth-required': 'TASK_STATE_AUTH_REQUIRED',
  completed: 'TASK_STATE_COMPLETED',
  failed: 'TASK_STATE_FAILED',
  rejected: 'TASK_STATE_REJECTED',
  canceled: 'TASK_STATE_CANCELED',
} as const

export interface TaskStatus {
  state: (typeof WIRE_STATES)[keyof typeof WIRE_STATES]
  message?: Message
  timestamp?: string
}

export interface Task {
  id: string
  contextId: string
  status: TaskStatus
  artifacts?: Artifact[]
  history?: Message[]
  metadata?: JsonObject
}

interface TaskEvent {
  taskId: string
  contextId: string
  metadata?: JsonObject
}

export type StreamEvent =
  | { task: Task }
  | { message: Message }
  | { statusUpdate: TaskEvent & { status: TaskStatus } }
  | { artifactUpdate: TaskEvent & { artifact: Artifact; append?: boolean; lastChunk?: boolean } }

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** `metadata.from` names the agent of ours that made a part. It is neither believed from outside nor sent there. */
export function withoutSource(part: Part): Part {
  if (part.metadata?.from === undefined) return part
  const {
    metadata: { from: _, ...metadata },
    ...rest
  } = part as Part & { metadata: JsonObject }
  return Object.keys(metadata).length > 0 ? { ...rest, metadata } : rest
}

export function textOf(parts: readonly Part[]): string {
  return parts.flatMap((part) => part.text ?? []).join('\n')
}

/** The first data part's value. */
export function dataOf(parts: readonly Part[]): Json | undefined {
  return parts.find((part) => part.data !== undefined)?.data
}

/** What a person reads: the text, or the data as JSON where there is no text. */
export function readableText(parts: readonly Part[]): string {
  const data = dataOf(parts)
  return textOf(parts) || (data === undefined ? '' : JSON.stringify(data))
}

export function artifactsText(artifacts: readonly Artifact[]): string {
  return artifacts.flatMap((artifact) => readableText(artifact.parts) || []).join('\n\n')
}
