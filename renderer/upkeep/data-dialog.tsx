import { useEffect, useState } from 'react'
import { type BackupReport, counted, formatBytes, type Progress, type RestorePlan } from '../../agents/domain/upkeep.ts'
import { api } from '../api.ts'
import { useOnce } from '../ledger/use-query.ts'
import { useAction } from '../run/use-action.ts'
import { useSession } from '../team/team-session.ts'
import { flushTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { PruneSection } from './prune-section.tsx'
import { RestoreDialog } from './restore-dialog.tsx'
import styles from './upkeep.module.css'

const PROGRESS_MS = 150

const sizeOf = (_: { busy: boolean }) => api.upkeep.size()

export function DataDialog({ onClose }: { onClose: () => void }) {
  const info = useSession((state) => state.info)
  const { act, busy, failure } = useAction()
  const size = useOnce(sizeOf, { busy }).data
  const [typed, setTyped] = useState('')
  const [backup, setBackup] = useState<BackupReport | null>(null)
  const [plan, setPlan] = useState<RestorePlan | null>(null)
  // A browser has no dialog for the files of the computer that runs Switchboard.
  const file = info?.host === 'desktop' ? undefined : typed.trim()

  async function backUp(): Promise<void> {
    setBackup(null)
    await flushTeam()
    setBackup(await api.upkeep.backUp({ file }))
  }

  if (plan) return <RestoreDialog plan={plan} onBack={() => setPlan(null)} status={<JobProgress />} />
  return (
    <Dialog title="Data folder" widthPx={540} onClose={onClose}>
      <p className={styles.place}>
        <code>{info?.dataDir}</code>
        {size ? `${formatBytes(size.totalBytes)}, of which the database is ${formatBytes(size.databaseBytes)}` : '…'}
      </p>
      <section className={styles.section} aria-label="Backup">
        <h3>Backup</h3>
        <p>One file with your runs, the ledger, settings and the teams in this folder. Runs go on while it is made.</p>
        {file !== undefined && (
          <Field label="Backup file" hint="A path on the computer that runs Switchboard.">
            <Input value={typed} onChange={({ target }) => setTyped(target.value)} />
          </Field>
        )}
        <div className={styles.row}>
          <Button disabled={busy || file === ''} onClick={() => act(backUp)}>
            Back up…
          </Button>
          <Button
            disabled={busy || file === ''}
            onClick={() => act(() => api.upkeep.planRestore({ file }).then(setPlan))}
          >
            Restore…
          </Button>
        </div>
        {backup && (
          <div className={styles.result} role="status">
            Saved {counted(backup.runs, 'run')} and {counted(backup.teamFiles, 'team file')} to {backup.file} (
            {formatBytes(backup.sizeBytes)}). Left out:
            <ul>
              {backup.leftOut.map((item) => (
                <li key={item}>{item}</li>
              ))}
            </ul>
          </div>
        )}
      </section>
      <PruneSection act={act} busy={busy} />
      <JobProgress />
      {failure && (
        <p className={styles.failure} role="alert">
          {failure.message}
        </p>
      )}
    </Dialog>
  )
}

/** Also shows a job that was begun before the dialog was last closed. */
function JobProgress() {
  const [progress, setProgress] = useState<Progress | null>(null)
  useEffect(() => {
    const timer = setInterval(() => api.upkeep.progress().then(setProgress, () => setProgress(null)), PROGRESS_MS)
    return () => clearInterval(timer)
  }, [])
  if (!progress) return null
  return (
    <label className={styles.progress}>
      {progress.doing}…
      <progress value={progress.fraction} />
    </label>
  )
}
