import { PhoneIncoming, Square } from 'lucide-react'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { api } from '../api.ts'
import { useRun } from '../run/run-store.ts'
import { Button } from '../ui/button.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './serving.module.css'

/** Says whose the run on show is, where it is an outside caller's. */
export function CallHeading() {
  const name = useRun(({ run }) => callerNameOf(run?.caller ?? ''))
  const runId = useRun(({ run }) => (run && !hasEnded(run.state) ? run.runId : undefined))
  if (name === undefined) return null
  return (
    <div className={styles.callHeading}>
      <PhoneIncoming size={14} aria-hidden />
      <h2 className={styles.clipped}>Call from {name}</h2>
      {runId && (
        <Button size="small" variant="danger" icon={Square} onClick={() => api.runs.stop({ runId }).catch(showError)}>
          Stop call
        </Button>
      )}
    </div>
  )
}
