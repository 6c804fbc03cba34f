import { statSync } from 'node:fs'
import type { JsonObject, Message, Part } from '../domain/a2a.ts'
import type { RefusalCode } from '../domain/refusal.ts'

/** What the engine and a skill's process say to each other. `call` numbers a run of the skill. */

/** A task whose only artifact has this id is answered to an A2A caller as a plain message. */
export const DIRECT_REPLY = 'direct-reply'

export interface SkillArtifact {
  artifactId?: string
  name?: string
  parts: Part[]
}

export interface ChunkOptions {
  append?: boolean
  lastChunk?: boolean
}

/** Paths here are absolute. */
export type QueryWork = { kind: 'query'; tables: Record<string, string>; sql: string; input: JsonObject }
export type ModuleWork = { kind: 'module'; file: string; input: JsonObject; message: Message }
/** A file or page to turn into text. `url` is what its links are relative to. */
export type DocumentWork = {
  kind: 'document'
  format: 'pdf' | 'docx' | 'html'
  base64: string
  charset?: string
  url?: string
}
export type Work = QueryWork | ModuleWork | DocumentWork

export type Request = { type: 'ask'; question: string } | { type: 'delegate'; agent: string; message: string | Part[] }

export type Report =
  | { type: 'write'; text: string }
  | { type: 'artifact'; artifact: SkillArtifact; options: ChunkOptions }
  | (Request & { request: number })
  | { type: 'done'; parts: Part[] }
  | { type: 'refused'; code: RefusalCode; message: string }
  /** After an abort: the handler has ended, or waits for a reply that will never come. */
  | { type: 'dropped' }

export type FromProcess =
  | (Report & { call: number })
  | { type: 'ready' }
  | { type: 'loaded'; file: string; stamp: string }
  /** It should be given no more work: Node remembers a failed import. */
  | { type: 'spent' }
  | { type: 'crashed'; message: string }

export type ToProcess = { call: number } & (
  | { type: 'start'; work: Work }
  | { type: 'reply'; request: number; parts?: Part[]; error?: string }
  | { type: 'abort' }
)

/** Changes whenever the file does. */
export function fileStamp(path: string): string {
  try {
    const { ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true })
    return `${ino}:${size}:${mtimeNs}:${ctimeNs}`
  } catch {
    return 'missing'
  }
}
