import { useCallback, useEffect, useState } from 'react'
import { api } from '../api.ts'

const REFRESH_MS = 400

/** The models on offer. A download goes on outside the window, perhaps in another process, so this keeps looking. */
export function useListings() {
  const [listings, setListings] = useState<Awaited<ReturnType<typeof api.builtin.list>>>()
  // A lost connection has its own notice.
  const refresh = useCallback(() => api.builtin.list().then(setListings, () => {}), [])
  useEffect(() => {
    void refresh()
    const timer = setInterval(refresh, REFRESH_MS)
    return () => clearInterval(timer)
  }, [refresh])
  return { ...listings, refresh }
}
