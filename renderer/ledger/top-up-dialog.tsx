import { useState } from 'react'
import { waitingTasks } from '../../agents/domain/run-view.ts'
import { api } from '../api.ts'
import { useRun } from '../run/run-store.ts'
import { useAction } from '../run/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import { readDollars } from './dollars.ts'
import { topUp } from './wallet-store.ts'

interface TopUpDialogProps {
  agent: string
  name: string
  /** How much of the wallet is spent, in words. */
  used: string
  onClose: () => void
}

export function TopUpDialog({ agent, name, used, onClose }: TopUpDialogProps) {
  const [amount, setAmount] = useState('5')
  const { act, busy, failure } = useAction()

  async function add() {
    await topUp(agent, readDollars(amount, 1))
    onClose()
    const { run } = useRun.getState()
    const waitsForThis =
      run && waitingTasks(run).some(({ wait }) => wait.kind === 'funds' && wait.shortfall.agent === agent)
    if (waitsForThis) await api.runs.resume({ runId: run.runId }).catch(showError)
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy}>
        Top up
      </Button>
    </>
  )
  return (
    <Dialog
      title={`Top up ${name}`}
      description={`${used}.`}
      widthPx={380}
      footer={footer}
      onClose={onClose}
      onSubmit={() => act(add)}
    >
      <Field
        label="Dollars to add"
        hint="Raises what it may spend in this period. No money changes hands."
        error={failure?.message}
      >
        <Input inputMode="decimal" value={amount} onChange={(event) => setAmount(event.target.value)} />
      </Field>
    </Dialog>
  )
}
