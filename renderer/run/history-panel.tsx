import { ChevronLeft, ChevronRight, FileInput, History, LoaderCircle } from 'lucide-react'
import { useCallback, useEffect, useRef, useState } from 'react'
import { api } from '../api.ts'
import { useComparedRuns } from '../compare/compare-runs-store.ts'
import { importRun } from '../compare/run-file-actions.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { Select } from '../ui/select.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './history-panel.module.css'
import { PastRun } from './history-row.tsx'
import { Notice } from './notice.tsx'
import { useRun } from './run-store.ts'
import { useAction } from './use-action.ts'
import { useLive } from './use-live.ts'

const PAGE = 50
const SHELVES = [
  { value: 'team', label: 'This team’s runs' },
  { value: 'imported', label: 'Imported runs' },
] as const

const dropPick = () => useComparedRuns.setState({ picked: undefined })

export function HistoryPanel() {
  const teamId = useRun((state) => state.teamId)
  const picked = useComparedRuns((state) => state.picked)
  const [shelf, setShelf] = useState<'team' | 'imported'>('team')
  const chooser = useRef<HTMLInputElement>(null)
  const { act, busy } = useAction()
  useEffect(() => dropPick, [])
  if (teamId === null) return null

  function take(input: HTMLInputElement) {
    const file = input.files?.[0]
    // Or choosing the same file again would be no change.
    input.value = ''
    if (file) void act(() => importRun(file).then(() => setShelf('imported'), showError))
  }
  const cancel = (
    <Button size="small" onClick={dropPick}>
      Cancel
    </Button>
  )
  return (
    <>
      <div className={styles.tools}>
        <Select variant="ghost" label="Runs shown" value={shelf} options={SHELVES} onChange={setShelf} />
        <Button
          size="small"
          icon={busy ? LoaderCircle : FileInput}
          disabled={busy}
          onClick={() => chooser.current?.click()}
        >
          {busy ? 'Importing…' : 'Import a run'}
        </Button>
        <input ref={chooser} type="file" aria-label="Run file" hidden onChange={({ target }) => take(target)} />
      </div>
      <Runs key={`${shelf} ${teamId}`} teamId={shelf === 'team' ? teamId : undefined} />
      {picked && (
        <div className={styles.picking}>
          <Notice tone="info" action={cancel}>
            Now pick the run to compare it with.
          </Notice>
        </div>
      )}
    </>
  )
}

/** Without `teamId`, the imported runs. */
function Runs({ teamId }: { teamId?: string }) {
  /** The last run of each page before this one. */
  const [trail, setTrail] = useState<string[]>([])
  const before = trail.at(-1)
  const load = useCallback(() => {
    const page = { before, limit: PAGE + 1 }
    return teamId === undefined ? api.runFiles.list(page) : api.runs.list({ teamId, ...page })
  }, [teamId, before])
  const { data: runs, error } = useLive(before ?? '', load)
  if (error) return <EmptyState title="The history could not be read">{error}</EmptyState>
  if (!runs) return null
  if (runs.length === 0) {
    return teamId === undefined ? (
      <EmptyState icon={FileInput} title="No imported runs">
        Import a run that was exported from any Switchboard, to replay it and compare it with yours. It costs nothing.
      </EmptyState>
    ) : (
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
