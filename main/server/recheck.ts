const RECHECK_MS = 1000

/**
 * A wait can outlast the caller's welcome: its token may be revoked, or the agent withdrawn. This repeats a check that
 * throws once that has happened, until the timer is cleared.
 */
export function recheck(check: () => unknown, onRefused?: () => void): NodeJS.Timeout {
  return setInterval(() => {
    try {
      check()
    } catch {
      onRefused?.()
    }
  }, RECHECK_MS)
}
