import { memo, useCallback, useState } from 'react'
import type { RunListing } from '../../agents/domain/reports.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { api } from '../api.ts'
import { FileChips } from '../files/file-chips.tsx'
import { hasOutput, Output } from '../files/output.tsx'
import { Cost } from '../ledger/amount.tsx'
import { Button } from '../ui/button.tsx'
import { StateLabel } from '../ui/state.tsx'
import { LongWords } from './long-words.tsx'
import styles from './run-panel.module.css'
import { showRun } from './run-store.ts'
import { useLive } from './use-live.ts'
import { clip } from './wording.ts'

const PAGE = 10

interface EarlierTurnsProps {
  teamId: string
  contextId: string
  runId: string
}

/** The runs of this conversation that came before the one on show. */
export const EarlierTurns = memo(function EarlierTurns({ teamId, contextId, runId }: EarlierTurnsProps) {
  const [shown, setShown] = useState(PAGE)
  const load = useCallback(
    () => api.runs.list({ teamId, contextId, before: runId, limit: shown + 1 }),
    [teamId, contextId, runId, shown],
  )
  const { data = [] } = useLive(contextId, load)
  const turns = data.filter((turn) => turn.runId !== runId)
  return (
    <>
      {turns.length > shown && (
        <Button variant="ghost" size="small" onClick={() => setShown(shown + PAGE)}>
          Show earlier turns
        </Button>
      )}
      {turns
        .slice(0, shown)
        .reverse()
        .map((turn) => (
          <EarlierTurn key={turn.runId} turn={turn} />
        ))}
    </>
  )
})

function EarlierTurn({ turn }: { turn: RunListing }) {
  const { runId, state } = turn
  const load = useCallback(async () => {
    const run = await api.runs.get({ runId })
    return run.tasks[run.rootTaskId]
  }, [runId])
  const { data: root } = useLive(runId, load, hasEnded(state))
  return (
    <article className={styles.earlier} aria-label="Earlier turn">
      <p className={styles.prompt}>
        <LongWords text={clip(turn.prompt)} />
      </p>
      <FileChips files={root?.files} />
      {root && <Output artifacts={root.artifacts} draft={hasOutput(root) ? '' : root.statusText} />}
      <footer className={styles.byline}>
        <span className={styles.facts}>
          <StateLabel state={state} />
          <Cost of={turn} />
        </span>
        <Button variant="ghost" size="small" onClick={() => showRun(runId)}>
          Open this run
        </Button>
      </footer>
    </article>
  )
}
