import { Refusal } from './refusal.ts'
import type { ToolOf } from './tool-spec.ts'

export interface PastedServer {
  /** A valid key for `tools`, unique within the paste and among `taken`. */
  id: string
  /** Holds no secret: each has been replaced by `${secret:NAME}`. */
  spec: ToolOf<'mcp'>
  /** By NAME. Save the team, then hand each to `tools.setSecret`. A secret left as a placeholder is not here. */
  secrets: Record<string, string>
  /** What was left out or has yet to be done, for the user to read. */
  notes: string[]
}

/** Reads MCP settings as other programs keep them. Throws a `Refusal` that names the cause. */
export function parseMcpSettings(_text: string, _taken: readonly string[] = []): PastedServer[] {
  throw new Refusal('unsupported', 'Pasted settings cannot be read yet.')
}
