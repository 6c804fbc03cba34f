import { useEffect, useState } from 'react'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { messageOf } from '../../agents/domain/refusal.ts'
import { api } from '../api.ts'
import { onChanges } from '../run/changes.ts'
import { coalesce } from '../run/keep-listening.ts'
import { useRun } from '../run/run-store.ts'
import type { WireFilter } from './wire-filter.ts'

const PAGE = 2000
const PAUSE_MS = 100

interface Envelopes {
  /** Grows in place, so that a new row costs the same however many there are. Null until the first page is in. */
  rows: EnvelopeRow[] | null
  error?: string
}

/** A run's envelopes, kept up to date by asking only for those after the last one. */
export function useEnvelopes(runId: string, filter: WireFilter): Envelopes {
  const [envelopes, setEnvelopes] = useState<Envelopes>({ rows: null })
  useEffect(() => {
    const rows: EnvelopeRow[] = []
    let current = true
    const fetchNew = coalesce(async () => {
      try {
        for (let more = current; more; ) {
          const page = await api.wire.list({ runId, ...filter, after: rows.at(-1)?.seq, limit: PAGE })
          if (!current) return
          rows.push(...page)
          setEnvelopes({ rows })
          more = page.length === PAGE
        }
      } catch (error) {
        if (current) setEnvelopes({ rows, error: messageOf(error) })
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS))
    })
    const stops = [
      useRun.subscribe(({ run }, before) => run?.envelopes !== before.run?.envelopes && fetchNew()),
      onChanges(fetchNew),
    ]
    fetchNew()
    return () => {
      current = false
      for (const stop of stops) stop()
    }
  }, [runId, filter])
  return envelopes
}
