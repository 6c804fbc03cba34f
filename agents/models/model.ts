import type { Json, JsonObject } from '../domain/a2a.ts'
import type { Usage } from '../domain/cost.ts'
import type { ModelSpec } from '../domain/model-spec.ts'

/** `args` is the model's own JSON text, which may be broken. */
export interface ToolCall {
  id: string
  name: string
  args: string
}

export interface ToolSpec {
  name: string
  description: string
  parameters: JsonObject
}

/** What a model said in one call. `carried` is whatever its provider wants back on the next turn, such as reasoning. */
export interface Turn {
  text: string
  calls: ToolCall[]
  finish: 'done' | 'length' | 'filtered'
  carried?: Json
}

/** An image or a PDF. Any other file reaches a model as text. */
export interface ModelFile {
  name: string
  mediaType: string
  bytes(): Buffer
  /** A PDF's text, marked with its source, for a model that cannot read the file itself. */
  text(): Promise<string>
}

export type ChatMessage =
  | { role: 'user'; text: string; files?: ModelFile[] }
  | ({ role: 'assistant' } & Omit<Turn, 'finish'>)
  | { role: 'tool'; call: ToolCall; text: string }

export interface ModelRequest {
  system: string
  messages: ChatMessage[]
  /** Where in `messages` the present request is. Only what is before it may be dropped. */
  presentAt?: number
  tools: ToolSpec[]
  /** The model is to call a tool, not to answer in words, where its provider can enforce that. */
  mustCall?: boolean
  maxOutputTokens: number
}

/** A reply while it streams in. The meter reads it even if the stream breaks, to estimate what was billed. */
export interface Reply extends Omit<Turn, 'finish'> {
  finish?: Turn['finish']
  /** The calls, by the index under which the provider streams their pieces. */
  slots: Map<number, ToolCall>
  /** Text that has not been passed on yet. */
  fresh: string
  /** All that the model produced: text, reasoning and tool calls. */
  outputBytes: number
  deltas: number
  usage?: Usage
  rawUsage?: unknown
}

/** `path` is relative to the base address. */
interface Encoded {
  path: string
  body: object
}

/** All that differs between providers. */
export interface Adapter {
  headers(key: string | undefined): Record<string, string>
  /** The body must carry the request's output cap. */
  encode(spec: ModelSpec, request: ModelRequest, address: string): Encoded
  /** The provider's free count of a request's input, where it has one. */
  counter?: { encode(spec: ModelSpec, request: ModelRequest): Encoded; field: string }
  /** The most that the provider adds to a prompt of its own accord. */
  overheadTokens?: number
  /** Takes one event of the stream into the reply. Throws if the event reports an error. */
  read(data: string, reply: Reply): void
  modelsPath: string
  readModels(body: unknown): string[]
}
