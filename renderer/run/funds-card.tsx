import { useRef, useState } from 'react'
import { type ItemOf, suggestedNano } from '../../agents/domain/inbox.ts'
import { exactUsd } from '../../agents/domain/money.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { agentName } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { readDollars } from '../ledger/dollars.ts'
import { useCallers } from '../serving/caller-list.tsx'
import { saveSettings, useSettings } from '../settings/settings-store.ts'
import { flushTeam, useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import { showError } from '../ui/toast.tsx'
import { wakeForCaller, wakeForMonthlyCap, wakeForWallet } from '../wallets/wake-runs.ts'
import { WalletDialog } from '../wallets/wallet-dialog.tsx'
import { useAction } from './use-action.ts'
import { WaitCard } from './wait-card.tsx'
import styles from './waits.module.css'

export function FundsCard({ item }: { item: ItemOf<'funds'> }) {
  const { runId, teamPath: path, capNano: runCapNano } = item
  const { question, shortfall } = item.wait
  const { scope, agent, neededNano, caller = '' } = shortfall
  const callerName = callerNameOf(caller) ?? caller
  const terms = useCallers().data?.find(({ name, revokedAt }) => name === callerName && revokedAt === null)
  const monthlyCapNano = useSettings(({ settings }) => settings?.monthlyCapNano ?? 0)
  const payerDoc = useTeam(({ file, doc }) => (file?.path === path ? doc?.agents?.[agent] : undefined))
  const payer = agent === item.agent ? item.agentName : agentName(agent, payerDoc)
  const { label, button, nowNano } = {
    wallet: { label: `Add to ${payer}’s wallet ($)`, button: 'Top up and go on', nowNano: 0 },
    run: { label: 'New cap for this run ($)', button: 'Raise and go on', nowNano: runCapNano },
    folder: { label: 'New monthly cap, all teams ($)', button: 'Raise and go on', nowNano: monthlyCapNano },
    caller: {
      label: `New daily budget for ${callerName} ($)`,
      button: 'Raise and go on',
      nowNano: terms?.dailyBudgetNano ?? 0,
    },
  }[scope]
  const [typed, setTyped] = useState<string>()
  const amount = typed ?? exactUsd(suggestedNano(nowNano, neededNano))
  const [moving, setMoving] = useState(false)
  const alone = useTeam(({ file, doc }) => file?.path === path && Object.keys(doc?.agents ?? {}).length < 2)
  const { act, busy, failure } = useAction()
  // If the money went in and the resume then failed, another try must not add it again.
  const added = useRef(false)

  async function resume(capNano?: number) {
    // A budget may just have been raised in the inspector.
    if (useTeam.getState().file?.path === path) await flushTeam()
    await api.runs.resume({ runId, capNano })
    added.current = false
    setTyped(undefined)
  }

  async function fund() {
    if (added.current) return resume()
    const nano = readDollars(amount, nowNano + 1)
    if (scope === 'run') return resume(nano)
    if (scope === 'caller') await api.callers.change({ name: callerName, dailyBudgetNano: nano })
    else if (scope === 'folder') await saveSettings({ monthlyCapNano: nano })
    else await api.wallets.topUp({ path, agent, amountNano: nano })
    added.current = true
    await resume()
    const wakeOthers = {
      wallet: () => wakeForWallet(path, agent),
      folder: wakeForMonthlyCap,
      caller: () => wakeForCaller(callerName),
    }[scope]
    await wakeOthers().catch(showError)
  }

  return (
    <WaitCard item={item} failure={failure} onSubmit={() => act(fund)}>
      <p className={styles.question}>{question}</p>
      <Field label={label}>
        <Input inputMode="decimal" value={amount} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      <fieldset className={styles.actions} disabled={busy}>
        <Button type="submit" size="small" variant="primary" disabled={scope === 'caller' && !terms}>
          {button}
        </Button>
        {scope === 'wallet' && !alone && (
          <Button size="small" title="From another agent’s wallet" onClick={() => setMoving(true)}>
            Move budget…
          </Button>
        )}
        <Button size="small" title="If the money has been found elsewhere" onClick={() => act(() => resume())}>
          Try again
        </Button>
      </fieldset>
      {moving && <WalletDialog path={path} agent={agent} moveIn={amount} onClose={() => setMoving(false)} />}
    </WaitCard>
  )
}
