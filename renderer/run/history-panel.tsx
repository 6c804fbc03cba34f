import { ChevronLeft, ChevronRight, History, PhoneIncoming } from 'lucide-react'
import { useCallback, useState } from 'react'
import type { RunListing } from '../../agents/domain/reports.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { api } from '../api.ts'
import { Cost } from '../ledger/amount.tsx'
import { showRightTab } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { formatDuration } from '../ui/duration.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import { StateLabel } from '../ui/state.tsx'
import styles from './history-panel.module.css'
import { showRun, useRun } from './run-store.ts'
import { useLive } from './use-live.ts'
import { formatWhen } from './wording.ts'

const PAGE = 50

export function HistoryPanel() {
  const teamId = useRun((state) => state.teamId)
  return teamId === null ? null : <Runs key={teamId} teamId={teamId} />
}

function Runs({ teamId }: { teamId: string }) {
  /** The last run of each page before this one. */
  const [trail, setTrail] = useState<string[]>([])
  const before = trail.at(-1)
  const load = useCallback(() => api.runs.list({ teamId, before, limit: PAGE + 1 }), [teamId, before])
  const { data: runs, error } = useLive(before ?? '', load)
  if (error) return <EmptyState title="The history could not be read">{error}</EmptyState>
  if (!runs) return null
  if (runs.length === 0) {
    return (
      <EmptyState icon={History} title="No runs yet">
        Send a prompt from the Run tab. Every run is kept here, with its envelopes and its cost.
      </EmptyState>
    )
  }
  const last = runs.length > PAGE ? runs[PAGE - 1] : undefined
  return (
    <>
      <ul className={styles.list} aria-label="Past runs">
        {runs.slice(0, PAGE).map((run) => (
          <PastRun key={run.runId} run={run} />
        ))}
      </ul>
      {(last || before) && (
        <nav className={styles.pages} aria-label="Pages">
          <Button size="small" icon={ChevronLeft} disabled={!before} onClick={() => setTrail(trail.slice(0, -1))}>
            Newer
          </Button>
          Page {trail.length + 1}
          <Button size="small" disabled={!last} onClick={() => last && setTrail([...trail, last.runId])}>
            Older <ChevronRight size={14} aria-hidden />
          </Button>
        </nav>
      )}
    </>
  )
}

function reopenRun(runId: string): void {
  showRun(runId)
  showRightTab('run')
}

function PastRun({ run }: { run: RunListing }) {
  const caller = callerNameOf(run.caller)
  const shown = useRun((state) => state.run?.runId === run.runId)
  return (
    <li>
      <button
        type="button"
        className={styles.run}
        aria-current={shown || undefined}
        onClick={() => reopenRun(run.runId)}
      >
        <span className={styles.prompt}>
          {caller !== undefined && (
            <span className={styles.caller}>
              <PhoneIncoming size={12} role="img" aria-label="Call from" /> {caller}{' '}
            </span>
          )}
          {run.prompt.slice(0, 300)}
        </span>
        <span className={styles.facts}>
          <StateLabel state={run.state} />
          <span className={styles.when}>
            {formatWhen(run.startedAt)}
            {run.endedAt !== null && ` · ${formatDuration(run.endedAt - run.startedAt)}`}
          </span>
          <Cost of={run} />
        </span>
      </button>
    </li>
  )
}
