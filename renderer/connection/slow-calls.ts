import type { ClientContext, ClientLink } from '@orpc/client'
import { create } from 'zustand'

const SLOW_MS = 400

/** How many calls to the workbench have been under way for long enough to notice. */
export const useSlowCalls = create<number>(() => 0)

const count = (change: number) => useSlowCalls.setState((calls) => calls + change, true)

export function countingSlowCalls(link: ClientLink<ClientContext>): ClientLink<ClientContext> {
  return {
    async call(path, input, options) {
      // A file dialog waits for the user, and not the user for it.
      if (path.at(-1)?.startsWith('pick')) return link.call(path, input, options)
      let isSlow = false
      const timer = setTimeout(() => {
        isSlow = true
        count(1)
      }, SLOW_MS)
      try {
        return await link.call(path, input, options)
      } finally {
        clearTimeout(timer)
        if (isSlow) count(-1)
      }
    },
  }
}
