import { Download, Ellipsis, FileInput, GitCompareArrows, GitFork, PhoneIncoming, Play } from 'lucide-react'
import type { RunListing } from '../../agents/domain/reports.ts'
import { homeTeamId } from '../../agents/domain/run-file.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { compareRuns, useComparedRuns } from '../compare/compare-runs-store.ts'
import { reopenRun } from '../compare/reopen-run.ts'
import { exportRun } from '../compare/run-file-actions.ts'
import { Cost } from '../ledger/amount.tsx'
import { startReplay } from '../replay/replay-store.ts'
import { IconButton } from '../ui/button.tsx'
import { formatDuration } from '../ui/duration.ts'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { StateLabel } from '../ui/state.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './history-panel.module.css'
import { useRun } from './run-store.ts'
import { formatWhen } from './wording.ts'

export function PastRun({ run }: { run: RunListing }) {
  const { runId, forkedFrom } = run
  const imported = run.importedAt !== null
  const caller = callerNameOf(run.caller)
  const shown = useRun((state) => state.run?.runId === runId)
  const picked = useComparedRuns((state) => state.picked)

  function choose() {
    if (picked === runId) useComparedRuns.setState({ picked: undefined })
    else if (picked) compareRuns(picked, runId)
    else if (imported) void startReplay(runId, 'end')
    else reopenRun(runId)
  }
  return (
    <li className={styles.row} data-shown={shown || undefined} data-picked={picked === runId || undefined}>
      <button type="button" className={styles.run} aria-current={shown || undefined} onClick={choose}>
        <span className={styles.prompt}>
          {picked === runId && <span className={styles.mark}>A: </span>}
          {forkedFrom && (
            <span className={styles.mark}>
              <GitFork size={12} aria-hidden /> Fork{' '}
            </span>
          )}
          {caller !== undefined && (
            <span className={styles.mark}>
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
        {imported && (
          <span className={`${styles.facts} ${styles.when}`}>
            <FileInput size={12} aria-hidden />
            <span className={styles.when}>Imported, paid elsewhere · {homeTeamId(run)}</span>
          </span>
        )}
      </button>
      <Menu trigger={<IconButton size="small" icon={Ellipsis} label="Replay, compare or export" />}>
        <MenuItem icon={Play} onClick={() => startReplay(runId)}>
          Replay
        </MenuItem>
        {forkedFrom && (
          <MenuItem icon={GitFork} onClick={() => compareRuns(forkedFrom, runId)}>
            Compare with its original
          </MenuItem>
        )}
        <MenuItem icon={GitCompareArrows} onClick={() => useComparedRuns.setState({ picked: runId })}>
          Compare with…
        </MenuItem>
        <MenuItem icon={Download} onClick={() => exportRun(run).catch(showError)}>
          Export
        </MenuItem>
      </Menu>
    </li>
  )
}
