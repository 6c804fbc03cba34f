const RETRY_MS = 1000

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms))
}

/** Runs `listen` again whenever it ends or throws, as it does when the link drops, until `signal` aborts. */
export async function keepListening(listen: () => Promise<void>, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted) {
    await listen().catch(() => undefined)
    await pause(RETRY_MS)
  }
}

/** Wraps `load` so that calls never overlap: those that arrive during a load become one more load after it. */
export function coalesce(load: () => Promise<void>): () => void {
  let busy = false
  let again = false
  async function drain() {
    busy = true
    while (again) {
      again = false
      await load().catch(console.error)
    }
    busy = false
  }
  return () => {
    again = true
    if (!busy) void drain()
  }
}
