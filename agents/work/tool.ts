import type { Part } from '../domain/a2a.ts'
import type { ToolSpec } from '../models/model.ts'

export interface Source {
  url: string
  title: string
}

export interface ToolResult {
  /** What the model reads next. Parts that others made have `metadata.from`, and are quoted. Files are stored ones. */
  parts: Part[]
  /** The pages that it found or read. Only these can be cited. */
  sources?: Source[]
}

/** Something that a model may call. */
export interface Tool {
  spec: ToolSpec
  /** A tool that cannot work here is not offered, but a model that calls it all the same learns why. */
  hidden?: boolean
  /** It sends a task along a connection. */
  delegates?: boolean
  /** `key` names the call's step. A model's mistake is a result that says so, not a failure of the task. */
  run(args: unknown, key: string): Promise<ToolResult>
}

/** A result in our own words. */
export function says(text: string): ToolResult {
  return { parts: [{ text }] }
}
