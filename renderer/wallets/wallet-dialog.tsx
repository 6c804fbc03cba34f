import { useCallback, useId, useState } from 'react'
import { formatUsd } from '../../agents/domain/money.ts'
import { agentName } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { readDollars } from '../ledger/dollars.ts'
import { useAction } from '../run/use-action.ts'
import { useLive } from '../run/use-live.ts'
import { flushTeam, useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field, Input } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import { showError } from '../ui/toast.tsx'
import { PERIOD_WORDS } from './gauge.ts'
import { wakeForWallet } from './wake-runs.ts'
import { WalletFigures } from './wallet-figures.tsx'
import styles from './wallets.module.css'

const ACTIONS = { add: 'Add funds', take: 'Move in', give: 'Move out' }
const RENEWALS = { day: 'Starts afresh each day', month: 'Starts afresh each month', total: 'Never starts afresh' }
type Action = keyof typeof ACTIONS

interface WalletDialogProps {
  /** The team's file. It need not be the open one. */
  path: string
  agent: string
  /** Opens on moving this many dollars in from another wallet. */
  moveIn?: string
  onClose: () => void
}

export function WalletDialog({ path, agent, moveIn, onClose }: WalletDialogProps) {
  const load = useCallback(() => api.wallets.list({ path }), [path])
  const { data: wallets = [], error } = useLive(path, load)
  const agents = useTeam(({ file, doc }) => (file?.path === path ? doc?.agents : undefined))
  const nameOf = (id: string) => agentName(id, agents?.[id])
  const [chosenAction, setAction] = useState<Action>(moveIn ? 'take' : 'add')
  const [chosenOther, setOther] = useState<string>()
  const [amount, setAmount] = useState(moveIn ?? '5')
  const { act, busy, failure, clear } = useAction()
  const group = useId()

  const wallet = wallets.find((wallet) => wallet.agent === agent)
  const others = wallets.filter((wallet) => wallet.agent !== agent)
  const other = chosenOther ?? others[0]?.agent
  const action = other ? chosenAction : 'add'

  async function submit() {
    const amountNano = readDollars(amount, 1)
    if (agents) await flushTeam()
    const [from, to] = action === 'give' && other ? [agent, other] : [other, agent]
    if (action === 'add' || !from) await api.wallets.topUp({ path, agent, amountNano })
    else await api.wallets.transfer({ path, from, to, amountNano })
    // The money is in, so nothing that fails from here on may invite another try.
    onClose()
    await wakeForWallet(path, to).catch(showError)
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy || !wallet}>
        {action === 'add' ? 'Top up' : 'Move'}
      </Button>
    </>
  )
  const effect =
    action === 'add'
      ? `Raises what it may spend ${PERIOD_WORDS[wallet?.period ?? 'month']}. No money changes hands.`
      : 'Counts in each wallet’s current period.'
  return (
    <Dialog
      title={`${nameOf(agent)}’s wallet`}
      description={wallet ? `Owner: ${wallet.owner}. ${RENEWALS[wallet.period]}.` : error}
      widthPx={440}
      footer={footer}
      onClose={onClose}
      onSubmit={() => act(submit)}
    >
      {wallet && <WalletFigures wallet={wallet} />}
      {other && (
        <div className={styles.actions} role="radiogroup" aria-label="What to do">
          {(Object.keys(ACTIONS) as Action[]).map((value) => (
            <label key={value}>
              <input
                type="radio"
                name={group}
                checked={action === value}
                onChange={() => {
                  setAction(value)
                  clear()
                }}
              />
              {ACTIONS[value]}
            </label>
          ))}
        </div>
      )}
      {action !== 'add' && (
        <Field label={action === 'take' ? 'From' : 'To'}>
          <Select
            value={other ?? null}
            options={others.map(({ agent, leftNano, owner }) => ({
              value: agent,
              label: `${nameOf(agent)} · ${formatUsd(leftNano)} left${owner === wallet?.owner ? '' : ` · owner: ${owner}`}`,
            }))}
            onChange={setOther}
          />
        </Field>
      )}
      <Field
        label={action === 'add' ? 'Dollars to add' : 'Dollars to move'}
        hint={`${effect} Runs that wait for it go on.`}
        error={failure?.message}
      >
        <Input inputMode="decimal" value={amount} onChange={(event) => setAmount(event.target.value)} />
      </Field>
    </Dialog>
  )
}
