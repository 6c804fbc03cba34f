import { type ReactNode, useState } from 'react'
import { counted, type RestorePlan, restoreWarnings } from '../../agents/domain/upkeep.ts'
import { api } from '../api.ts'
import { useAction } from '../run/use-action.ts'
import { formatWhen } from '../run/wording.ts'
import { useSession } from '../team/team-session.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import styles from './upkeep.module.css'

type Outcome = Awaited<ReturnType<typeof api.upkeep.restore>>

export function RestoreDialog({ plan, status, onBack }: { plan: RestorePlan; status: ReactNode; onBack: () => void }) {
  const { act, busy, failure } = useAction()
  const [outcome, setOutcome] = useState<Outcome>()
  if (outcome) return <Closed outcome={outcome} />
  const footer = (
    <>
      <Button disabled={busy} onClick={onBack}>
        Cancel
      </Button>
      <Button
        variant="danger"
        disabled={busy}
        onClick={() => act(() => api.upkeep.restore({ file: plan.file }).then(setOutcome))}
      >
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
        <li>Afterwards Switchboard has to be started again.</li>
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
  const isDesktop = useSession((state) => state.info?.host === 'desktop')
  const quit = () => isDesktop && window.close()
  const footer = isDesktop && (
    <Button variant="primary" onClick={quit}>
      Quit Switchboard
    </Button>
  )
  return (
    <Dialog
      title={'keptIn' in outcome ? 'Restored' : 'Not restored'}
      widthPx={540}
      onClose={quit}
      onSubmit={quit}
      footer={footer}
    >
      <p className={styles.place}>
        {'keptIn' in outcome ? `What it replaced is in ${outcome.keptIn}.` : outcome.failure}
      </p>
      <p>{isDesktop ? 'Quit Switchboard' : 'Stop Switchboard in its terminal'}, and start it again.</p>
    </Dialog>
  )
}
