import { useEffect, useState } from 'react'
import { onChanges } from '../run/changes.ts'
import { useRun } from '../run/run-store.ts'
import { EnvelopeFeed, type Envelopes, type FeedSource } from './envelope-feed.ts'

const STARTING: Envelopes = { rows: [], searching: true }

/** Keep `source` stable with `useMemo`. */
export function useEnvelopes(source: FeedSource): Envelopes & { loadMore?: () => void } {
  const [state, setState] = useState<Envelopes & { source: FeedSource; loadMore: () => void }>()
  useEffect(() => {
    const feed = new EnvelopeFeed(source, (envelopes) => setState({ ...envelopes, source, loadMore: feed.loadMore }))
    const stops = [
      useRun.subscribe(({ run }, before) => run?.cursor !== before.run?.cursor && feed.refresh()),
      onChanges(feed.refresh),
      () => feed.stop(),
    ]
    feed.refresh()
    return () => {
      for (const stop of stops) stop()
    }
  }, [source])
  return state?.source === source ? state : STARTING
}
