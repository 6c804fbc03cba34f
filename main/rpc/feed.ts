import { setTimeout as sleep } from 'node:timers/promises'

/**
 * Turns what a source pushes into batches, at most one per `gapMs`. The source starts when iteration does, and stops
 * with it or with the signal.
 */
export async function* batches<Item>(
  subscribe: (push: (item: Item) => void) => () => void,
  gapMs: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<Item[]> {
  let items: Item[] = []
  let wake: (() => void) | undefined
  const unsubscribe = subscribe((item) => {
    items.push(item)
    wake?.()
  })
  const stop = () => {
    unsubscribe()
    wake?.()
  }
  signal?.addEventListener('abort', stop)
  try {
    while (!signal?.aborted) {
      if (items.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve
        })
        continue
      }
      const batch = items
      items = []
      yield batch
      await sleep(gapMs)
    }
  } finally {
    signal?.removeEventListener('abort', stop)
    unsubscribe()
  }
}
