import type { Wait } from './task-state.ts'

export type RefusalCode =
  | 'bad-input'
  | 'bad-team'
  | 'needs-consent'
  | 'not-found'
  | 'not-waiting'
  | 'already-ended'
  | 'conflict'
  | 'unauthenticated'
  | 'forbidden'
  | 'too-many'
  | 'remote-failed'
  | 'limit'
  | 'no-model'
  | 'no-price'
  | 'no-tools'
  | 'model-failed'
  | 'skill-failed'
  | 'tool-failed'
  | 'stage-failed'
  /** The agent will not do this: its task ends as rejected, not failed. */
  | 'rejected'
  | 'unsupported'
  | 'storage'

/** An expected "no", with a message for the user that names the cause and the remedy. Anything else thrown is a bug. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
  readonly code: RefusalCode

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** Thrown by work that cannot go on for now. Its task pauses, and tries the same step again when it is resumed. */
export class Pause extends Error {
  override readonly name = 'Pause'
  readonly wait: Wait

  constructor(wait: Wait) {
    super(wait.question)
    this.wait = wait
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
