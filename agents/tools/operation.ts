import * as z from 'zod'
import type { Json, JsonObject, Part } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Payer } from '../ledger/accounts.ts'
import type { ToolResult } from '../work/tool.ts'

export const DEFAULT_TIMEOUT_SECONDS = 60
const PAGE_CHARS = 30_000

/** One thing that a tool can do. Plain data, so that what a task was offered can be stored. */
export interface Operation {
  name: string
  description: string
  parameters: JsonObject
  changes: boolean
}

/** `data` is the same result for a program: a skill gives it as a data part. */
export type Outcome = ToolResult & { data?: Json }

export interface Call {
  operation: Operation
  /** They fit the operation's parameters. */
  args: JsonObject
  payer: Payer
  /** Aborted when the task stops or the call's time is up. */
  signal: AbortSignal
  note(text: string): void
}

/** One tool of one team. Its methods fail with a `Refusal`, or throw `Pause` for a key or funds. */
export interface Connector {
  operations(signal: AbortSignal): Promise<Operation[]>
  /** Refuses a call that could never work, before anyone is asked about it. Text: why it has to be asked about. */
  screen?(operation: Operation, args: JsonObject): string | undefined
  /** All that can pause or fail before a call has had any effect. */
  prepare?(signal: AbortSignal): Promise<unknown>
  call(call: Call): Promise<Outcome>
  test(signal: AbortSignal): Promise<string>
}

export function operation(name: string, description: string, input: z.ZodObject, changes = false): Operation {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: 'input' })
  return { name, description, parameters: parameters as JsonObject, changes }
}

export function failure(message: string): Refusal {
  return new Refusal('tool-failed', message)
}

export function quoted(from: string, text: string): Part {
  return { text, metadata: { from } }
}

export const offsetField = z.int().min(0).max(1e9).optional().describe('Characters to skip, to read on in a long text')

/** As much of a long text as one result holds, and how to get the rest. */
export function pageOf(from: string, text: string, offset = 0): Part[] {
  if (offset >= text.length) {
    return [{ text: offset ? `The text has only ${text.length} characters.` : 'It holds no text.' }]
  }
  const end = offset + PAGE_CHARS
  const page = quoted(from, text.slice(offset, end).toWellFormed())
  if (end >= text.length) return [page]
  return [page, { text: `This ends at character ${end} of ${text.length}. For more, call again with offset ${end}.` }]
}
