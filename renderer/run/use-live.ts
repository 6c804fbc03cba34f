import { useEffect, useState } from 'react'
import { messageOf } from '../../agents/domain/refusal.ts'
import { onChanges } from './changes.ts'
import { coalesce } from './keep-listening.ts'

/**
 * What `load` gives, loaded again whenever runs or money change. Keep `load` stable with `useCallback`. `subject` names
 * what is loaded: data stays up while the same subject reloads, and is never shown for another. What is `final`
 * is loaded once.
 */
export function useLive<Data>(
  subject: string,
  load: () => Promise<Data>,
  final = false,
): { data?: Data; error?: string } {
  const [result, setResult] = useState<{ subject: string; data?: Data; error?: string }>()
  useEffect(() => {
    let current = true
    const refresh = coalesce(async () => {
      const next = await load().then(
        (data) => ({ data }),
        (error) => ({ error: messageOf(error) }),
      )
      if (current) setResult({ subject, ...next })
    })
    const stop = final ? undefined : onChanges(refresh)
    refresh()
    return () => {
      current = false
      stop?.()
    }
  }, [subject, load, final])
  return result?.subject === subject ? result : {}
}
