import * as z from 'zod'
import type { JsonObject } from '../domain/a2a.ts'
import type { ModelSpec } from '../domain/model-spec.ts'
import type { ChatMessage, Reply, ToolCall } from './model.ts'

export const tokens = z.int().min(0).nullish()
export const text = z.string().nullish()

/** A turn as its provider laid it out: blocks that go back as they came, and between them the places of its calls. */
type Piece = { block: JsonObject } | { call: JsonObject }

export function emptyReply(): Reply {
  return { text: '', calls: [], slots: new Map(), fresh: '', outputBytes: 0, deltas: 0 }
}

export function countOutput(reply: Reply, output: string): void {
  if (output) reply.deltas += 1
  reply.outputBytes += Buffer.byteLength(output)
}

export function addText(reply: Reply, words: string): void {
  reply.fresh += words
  countOutput(reply, words)
}

export function piecesOf(reply: Reply): Piece[] {
  reply.carried ??= []
  return reply.carried as Piece[]
}

/** `extra` is what the provider wants back beside the call. */
export function addCall(reply: Reply, call: ToolCall, extra: JsonObject = {}): ToolCall {
  reply.calls.push(call)
  piecesOf(reply).push({ call: extra })
  countOutput(reply, call.name + call.args)
  return call
}

/** An earlier turn in its provider's own layout, or as plain words and calls if nothing was carried. */
export function replayTurn<Block>(
  { text, calls, carried }: Extract<ChatMessage, { role: 'assistant' }>,
  encodeText: (text: string) => Block,
  encodeCall: (call: ToolCall, extra: JsonObject) => Block,
): Block[] {
  const pieces = Array.isArray(carried) ? (carried as Piece[]) : undefined
  let placed = 0
  const blocks = pieces?.flatMap((piece): Block[] => {
    if ('block' in piece) return [piece.block as Block]
    const call = calls[placed++]
    return call ? [encodeCall(call, piece.call)] : []
  })
  return [
    ...(blocks ?? (text.trim() ? [encodeText(text)] : [])),
    ...calls.slice(placed).map((call) => encodeCall(call, {})),
  ]
}

/** For providers that want the results of parallel calls in one message, and no two messages of one role in a row. */
export function groupByRole<Block>(messages: ChatMessage[], encode: (message: ChatMessage) => Block[]) {
  const groups: { fromModel: boolean; blocks: Block[] }[] = []
  for (const message of messages) {
    const fromModel = message.role === 'assistant'
    const blocks = encode(message)
    const last = groups.at(-1)
    if (last?.fromModel === fromModel) last.blocks.push(...blocks)
    else if (blocks.length > 0) groups.push({ fromModel, blocks })
  }
  return groups
}

/** Providers that take arguments as an object cannot be shown broken ones. */
export function argumentsOf({ args }: ToolCall): Record<string, unknown> {
  try {
    return z.looseObject({}).parse(JSON.parse(args))
  } catch {
    return {}
  }
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {}
}

const listSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() })

export function readIds(body: unknown): string[] {
  return listSchema.parse(body).data?.map(({ id }) => id) ?? []
}

/** An effort, for models that take a number. Thinking is part of the output cap, and must leave room for the answer. */
export function thinkingTokens(effort: NonNullable<ModelSpec['reasoning']>, maxOutputTokens: number): number {
  return Math.floor(maxOutputTokens * { low: 0.25, medium: 0.5, high: 0.75 }[effort])
}
