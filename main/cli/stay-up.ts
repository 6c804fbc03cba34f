import { messageOf } from '../../agents/domain/refusal.ts'
import type { Store } from '../../agents/store/store.ts'
import { EXIT, tell } from './terminal.ts'

/**
 * For a command that serves. What it returns is aborted by a signal to end. A fault of the database is only reported:
 * the command stays up, to tell callers why nothing works.
 */
export function stayUp(store: Store): AbortController {
  store.failure.throwIfAborted()
  store.onFailure(() => {
    tell(messageOf(store.failure.reason))
    process.exitCode = EXIT.failed
  })
  const stop = new AbortController()
  // The listeners stay, since npm passes on a Ctrl+C that the terminal has already delivered.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort())
  return stop
}
