import * as z from 'zod'
import type { Json, JsonObject } from '../domain/a2a.ts'
import { A2A_CHANNEL } from '../domain/page.ts'

/** Opens pages. The desktop has one; no other host does. */
export interface PageHost {
  /** Resolves once the page has loaded, and fails with the cause if it cannot. */
  open(target: PageTarget): Promise<PageLink>
}

export interface PageTarget {
  teamId: string
  agent: string
  title: string
  /** An http(s) URL or an absolute file path. */
  address: string
}

/** One document in one view. After a navigation or a reload, the link is gone. */
export interface PageLink {
  send(message: ToPage): void
  /**
   * Gives what the page sent, unchecked: it should be a `FromPage`. What came before the listener was set, as while the
   * page loaded, is given to it then.
   */
  onMessage(listener: (message: unknown) => void): void
  /** Called once. `reason` is a sentence, such as "The page was closed." */
  onGone(listener: (reason: string) => void): void
  /** Brings the view to the front. */
  show(): void
  close(): void
}

/** A page that goes past one of these is closed, and its tasks fail with the reason. */
export const PAGE_LIMITS = {
  messageChars: 4_000_000,
  tools: 200,
  schemaChars: 50_000,
  messagesPerSecond: 5000,
  charsPerSecond: 20_000_000,
}

export type ToPage =
  /** Run a WebMCP tool. Exactly one `tool-result` answers it. */
  | { kind: 'tool-call'; callId: string; name: string; input: JsonObject }
  /** The call is no longer wanted: abort its signal. No result is needed. */
  | { kind: 'tool-cancel'; callId: string }
  /** Post `envelope` to the page's window as it is. */
  | { kind: 'a2a'; envelope: RequestEnvelope }
  /** The next words of a lent model, for the `onText` of `window.switchboard.think(request, onText)`. */
  | { kind: 'think-text'; thinkId: string; text: string }
  /** `think` resolves with `result`. */
  | { kind: 'think-result'; thinkId: string; result: Thought }
  /** `think` rejects with an Error that has this message. */
  | { kind: 'think-refusal'; thinkId: string; message: string }

/**
 * `stream-request` carries `SendStreamingMessage`. `request` carries `GetAgentCard` (no params; its result is the
 * card), `GetTask` or `CancelTask` (params `{ id }`; their result is the task).
 */
export type RequestEnvelope = {
  channel: typeof A2A_CHANNEL
  type: 'request' | 'stream-request'
  payload: { jsonrpc: '2.0'; id: string; method: string; params: JsonObject }
}

/** One turn of a lent model. Each call's `args` is the model's own JSON text, which may be broken. */
export interface Thought {
  text: string
  calls: { id: string; name: string; args: string }[]
  finish: 'done' | 'length' | 'filtered'
}

const id = z.string().min(1).max(1000)
// Every message is made plain JSON before it is checked.
const json = z.custom<Json>()
const jsonObject = z.record(z.string(), json)

const pageTool = z.object({
  name: z.string().min(1).max(128),
  description: z.string().default(''),
  inputSchema: jsonObject
    .refine(
      (schema) => JSON.stringify(schema).length <= PAGE_LIMITS.schemaChars,
      `longer than ${PAGE_LIMITS.schemaChars} characters`,
    )
    .nullish(),
  annotations: z.object({ readOnlyHint: z.boolean().optional() }).nullish(),
})

/**
 * A `response` answers a `request`. A `stream-request` is answered by `stream-event`s, each with an A2A 1.0 stream
 * response (`task`, `message`, `statusUpdate` or `artifactUpdate`) as its `result`, and then one `stream-end`. Any of
 * the three may have `error` instead. `payload.id` is the request's.
 */
export const replyEnvelope = z.looseObject({
  channel: z.literal(A2A_CHANNEL),
  type: z.enum(['response', 'stream-event', 'stream-end']),
  payload: z.looseObject({ id, result: json.optional(), error: json.optional() }),
})

const modelCall = z.object({ id, name: z.string().min(1).max(128), args: z.string() })

/** What the page gives `window.switchboard.think`. A `Thought` with `role: 'assistant'` added is a message. */
export const thinkRequest = z.object({
  /**
   * Which task pays: the page's own id of an A2A task, or the `callId` of a tool call. Omitted: the one that has been
   * working longest.
   */
  taskId: id.optional(),
  system: z.string().default(''),
  messages: z
    .array(
      z.discriminatedUnion('role', [
        z.object({ role: z.literal('user'), text: z.string() }),
        z.object({ role: z.literal('assistant'), text: z.string().default(''), calls: z.array(modelCall).default([]) }),
        z.object({ role: z.literal('tool'), call: modelCall, text: z.string() }),
      ]),
    )
    .min(1)
    .max(2000),
  tools: z
    .array(
      z.object({
        name: z.string().regex(/^[\w-]{1,64}$/, 'use up to 64 letters, digits, "-" and "_"'),
        description: z.string().default(''),
        parameters: jsonObject.default({ type: 'object', properties: {} }),
      }),
    )
    .max(PAGE_LIMITS.tools)
    .default([]),
})

export const fromPage = z.discriminatedUnion('kind', [
  /** All its WebMCP tools, whenever one is registered or withdrawn. */
  z.object({ kind: z.literal('tools'), tools: z.array(pageTool).max(PAGE_LIMITS.tools) }),
  /** `result`: what `execute` gave: text, MCP's `{ content, isError }`, or any JSON. `error`: what it threw. */
  z.object({ kind: z.literal('tool-result'), callId: id, result: json.optional(), error: z.string().optional() }),
  /** What the page posted to its own window on the A2A channel. All but a `replyEnvelope` is ignored. */
  z.object({ kind: z.literal('a2a'), envelope: json }),
  /** `request` should be a `thinkRequest`. One `think-result` or `think-refusal` answers it. */
  z.object({ kind: z.literal('think'), thinkId: id, request: json.optional() }),
])

export type FromPage = z.input<typeof fromPage>
export type PageTool = z.output<typeof pageTool>
export type ReplyEnvelope = z.output<typeof replyEnvelope>
export type ThinkRequest = z.output<typeof thinkRequest>
