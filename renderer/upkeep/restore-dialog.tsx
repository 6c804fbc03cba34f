import { type ReactNode, useState } from 'react'
import { counted, type RestorePlan, restoreWarnings } from '../../agents/domain/upkeep.ts'
import { api } from '../api.ts'
import { restartApp } from '../connection/restart.ts'
import { useAction } from '../run/use-action.ts'
import { formatWhen } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import styles from './upkeep.module.css'

const isDesktop = globalThis.desktop !== undefined

type Outcome = Awaited<ReturnType<typeof api.upkeep.restore>>

export function RestoreDialog({ plan, status, onBack }: { plan: RestorePlan; status: ReactNode; onBack: () => void }) {
  const { act, busy, failure } = useAction()
  const [outcome, setOutcome] = useState<Outcome>()
  if (outcome) return <Closed outcome={outcome} />

  async function restore(): Promise<void> {
    const restored = await api.upkeep.restore({ file: plan.file })
    setOutcome(restored)
    if (isDesktop && 'keptIn' in restored)
      restartApp(`The backup is restored. What it replaced is in ${restored.keptIn}.`)
  }
  const footer = (
    <>
      <Button disabled={busy} onClick={onBack}>
        Cancel
      </Button>
      <Button variant="danger" disabled={busy} onClick={() => act(restore)}>
        Restore
      </Button>
    </>
  )
  const made = plan.madeAt === null ? '' : `, made at ${formatWhen(plan.madeAt)}`
  const description = `${plan.file}${made}, is sound and has ${counted(plan.runs, 'run')}.`
  return (
    <Dialog
      title="Restore this backup?"
      description={description}
      widthPx={540}
      onClose={() => busy || onBack()}
      footer={footer}
    >
      <ul className={styles.warnings}>
        {restoreWarnings(plan).map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
        <li>Afterwards Switchboard {isDesktop ? 'starts again by itself' : 'has to be started again'}.</li>
      </ul>
      {status}
      {failure && (
        <p className={styles.failure} role="alert">
          {failure.message}
        </p>
      )}
    </Dialog>
  )
}

/** The workbench is closed by now, so there is nothing to go back to. */
function Closed({ outcome }: { outcome: Outcome }) {
  const isRestored = 'keptIn' in outcome
  const asks = isDesktop && !isRestored
  const restart = () => asks && restartApp()
  const footer = asks && (
    <Button variant="primary" onClick={restart}>
      Start Switchboard again
    </Button>
  )
  return (
    <Dialog
      title={isRestored ? 'Restored' : 'Not restored'}
      widthPx={540}
      holdsTyping
      onClose={restart}
      footer={footer}
    >
      <p className={styles.place}>{isRestored ? `What it replaced is in ${outcome.keptIn}.` : outcome.failure}</p>
      {!asks && <p>{isDesktop ? 'Starting again…' : 'Stop Switchboard in its terminal, and start it again.'}</p>}
    </Dialog>
  )
}
