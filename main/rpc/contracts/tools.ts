import { oc, type } from '@orpc/contract'
import * as z from 'zod'
import type { OperationView, ToolSecret } from '../../../agents/domain/tool-spec.ts'

/** A key of `tools` in the team file at `path`, as it is saved: save an edit before asking about it. */
const tool = z.object({ path: z.string(), tool: z.string() })

export const toolsContract = {
  /**
   * Every operation, those that are off too. For MCP this starts the server, so it is refused with `needs-consent`
   * until the user has agreed to this tool, and with `tool-failed` and the cause if the server does not answer.
   */
  operations: oc.input(tool).output(type<OperationView[]>()),
  /** Reaches the tool without changing or spending anything, and says what it found. Refused with the cause if not. */
  test: oc.input(tool).output(type<string>()),
  /** The secrets that the tool refers to, and whether each is there. No call ever gives one back. */
  secrets: oc.input(tool).output(type<ToolSecret[]>()),
  /**
   * Keeps one of `secrets` whose source is `keychain`; an empty value removes it. It is tied to the server's address,
   * or to its command and arguments, and has to be entered again if those change.
   */
  setSecret: oc.input(tool.extend({ name: z.string(), value: z.string() })).output(type<void>()),
  /**
   * The system's dialog, on the desktop only. Gives the folder as the team file at `path` should spell it: relative
   * if it is inside the team's folder. Null if the dialog was dismissed.
   */
  pickFolder: oc.input(z.object({ path: z.string() })).output(type<string | null>()),
}
