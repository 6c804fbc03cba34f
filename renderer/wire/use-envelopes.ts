import { useEffect, useMemo, useState } from 'react'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { useReplay, useReplaying } from '../replay/replay-store.ts'
import { onChanges } from '../run/changes.ts'
import { useRun } from '../run/run-store.ts'
import { EnvelopeFeed, type Envelopes, type FeedSource } from './envelope-feed.ts'

const STARTING: Envelopes = { rows: [], searching: true }

/** Keep `source` stable with `useMemo`. Under a new filter, the rows of the last stay until the first page is in. */
export function useEnvelopes(source: FeedSource): Envelopes & { source: FeedSource; loadMore?: () => void } {
  const [state, setState] = useState<Envelopes & { source: FeedSource; loadMore: () => void }>()
  useEffect(() => {
    const feed = new EnvelopeFeed(source, (envelopes) => setState({ ...envelopes, source, loadMore: feed.loadMore }))
    const stops = [
      useRun.subscribe(
        ({ run }, before) => run?.cursor !== before.run?.cursor && !useReplay.getState().recording && feed.refresh(),
      ),
      onChanges(feed.refresh),
      () => feed.stop(),
    ]
    feed.refresh()
    return () => {
      for (const stop of stops) stop()
    }
  }, [source])
  const kept = JSON.stringify(state?.source.scope) === JSON.stringify(source.scope) ? state : undefined
  const envelopes = kept ?? { ...STARTING, source }
  const replaying = useReplaying()
  const cursor = useRun(({ run }) =>
    replaying && 'runId' in source.scope && source.scope.runId === run?.runId ? run?.cursor : undefined,
  )
  const rows = useMemo(
    () => (cursor === undefined ? envelopes.rows : rowsUpTo(envelopes.rows, cursor)),
    [envelopes.rows, cursor],
  )
  return { ...envelopes, rows, searching: envelopes.searching || envelopes.source !== source }
}

/** As a replay's moment knew them: a request has no outcome before its last reply. */
function rowsUpTo(rows: EnvelopeRow[], cursor: number): EnvelopeRow[] {
  return rows
    .filter(({ seq }) => seq <= cursor)
    .map((row) => (row.outcome && row.outcome.lastSeq > cursor ? { ...row, outcome: undefined } : row))
}
