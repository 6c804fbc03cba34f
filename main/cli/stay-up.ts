import { messageOf } from '../../agents/domain/refusal.ts'
import { EXIT, tell } from './terminal.ts'

/** For a command that serves, where the failure is thrown to callers and not to whoever started it. */
export function reportFailure({ reason }: AbortSignal): void {
  tell(messageOf(reason))
  process.exitCode = EXIT.failed
}
