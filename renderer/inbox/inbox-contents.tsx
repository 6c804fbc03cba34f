import { ChevronDown, ChevronRight, Inbox } from 'lucide-react'
import { useCallback, useState } from 'react'
import type { Audience, InboxCounts } from '../../agents/domain/inbox.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useLive } from '../run/use-live.ts'
import { ignoreRepeatClick } from '../run/wait-card.tsx'
import { countOf, formatCount } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import styles from './inbox.module.css'
import { RunGroup } from './run-group.tsx'

const PAGE = 50

export function InboxContents({ counts, onLeave }: { counts: InboxCounts; onLeave: () => void }) {
  const [withCallers, setWithCallers] = useState(false)
  return (
    <div className={styles.contents} onClickCapture={ignoreRepeatClick}>
      {counts.owner > 0 ? (
        <Items audience="owner" count={counts.owner} onLeave={onLeave} />
      ) : (
        <EmptyState icon={Inbox} title="Nothing waits for you">
          Questions, approvals and whatever else holds up a run come here, from every team.
        </EmptyState>
      )}
      {counts.callers > 0 && (
        <Button
          variant="ghost"
          className={styles.apart}
          icon={withCallers ? ChevronDown : ChevronRight}
          aria-expanded={withCallers}
          onClick={() => setWithCallers(!withCallers)}
        >
          {countOf(counts.callers, 'question')} for outside callers
        </Button>
      )}
      {counts.callers > 0 && withCallers && <Items audience="callers" count={counts.callers} onLeave={onLeave} />}
    </div>
  )
}

function Items({ audience, count, onLeave }: { audience: Audience; count: number; onLeave: () => void }) {
  const [limit, setLimit] = useState(PAGE)
  const load = useCallback(() => api.inbox.list({ audience, limit }), [audience, limit])
  const { data: items = [], error } = useLive(audience, load)
  if (error) return <Notice tone="danger">{error}</Notice>
  return (
    <>
      {[...Map.groupBy(items, ({ runId }) => runId)].map(([runId, ofRun]) => (
        <RunGroup key={runId} items={ofRun} onLeave={onLeave} />
      ))}
      {count > limit && (
        <Button variant="ghost" onClick={() => setLimit(limit + PAGE)}>
          Show more ({formatCount(count - limit)} left)
        </Button>
      )}
    </>
  )
}
