import { Plus } from 'lucide-react'
import { useState } from 'react'
import { formatUsd } from '../../agents/domain/money.ts'
import type { Caller, CallerView } from '../../agents/domain/serving.ts'
import { api } from '../api.ts'
import { announceChange } from '../run/changes.ts'
import { Notice } from '../run/notice.tsx'
import { useLive } from '../run/use-live.ts'
import { formatWhen } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import { Meter } from '../ui/meter.tsx'
import { showError } from '../ui/toast.tsx'
import styles from './serving.module.css'

const listCallers = () => api.callers.list()

export function useCallers() {
  return useLive('callers', listCallers)
}

export function CallerList({ onEdit }: { onEdit: (caller?: Caller) => void }) {
  const { data: callers, error } = useCallers()
  return (
    <section className={styles.callers} aria-label="Callers">
      <header>
        <h3>Callers</h3>
        <Button size="small" icon={Plus} onClick={() => onEdit()}>
          Add a caller
        </Button>
      </header>
      {error && <Notice tone="danger">{error}</Notice>}
      {callers?.length === 0 && <p className={styles.quiet}>Nobody can call yet. Add a caller to get a token.</p>}
      <ul>
        {callers
          ?.toSorted((a, b) => Number(a.revokedAt !== null) - Number(b.revokedAt !== null))
          .map((caller) => (
            <CallerLine key={`${caller.name}/${caller.createdAt}`} caller={caller} onEdit={() => onEdit(caller)} />
          ))}
      </ul>
    </section>
  )
}

function CallerLine({ caller, onEdit }: { caller: CallerView; onEdit: () => void }) {
  const { name, agents, rate, admin, revokedAt } = caller
  const [revoking, setRevoking] = useState(false)
  const terms = [agents?.join(', ') ?? 'Every exposed agent', rate && `${rate} a second`, admin && 'admin']
  const about = revokedAt === null ? terms.filter(Boolean).join(' · ') : `Revoked ${formatWhen(revokedAt)}`
  return (
    <li className={styles.caller} aria-label={name}>
      <div className={styles.who}>
        <strong className={styles.clipped}>{name}</strong>
        <span className={`${styles.quiet} ${styles.clipped}`} title={about}>
          {about}
        </span>
      </div>
      {revokedAt === null &&
        (revoking ? (
          <>
            Its token stops working at once.
            <Button key="keep" size="small" autoFocus onClick={() => setRevoking(false)}>
              Keep
            </Button>
            <Button
              key="revoke"
              size="small"
              variant="danger"
              onClick={({ detail }) => detail < 2 && api.callers.revoke({ name }).then(announceChange, showError)}
            >
              Revoke
            </Button>
          </>
        ) : (
          <>
            <SpentToday caller={caller} />
            <Button size="small" onClick={onEdit}>
              Change
            </Button>
            <Button size="small" onClick={() => setRevoking(true)}>
              Revoke…
            </Button>
          </>
        ))}
    </li>
  )
}

export function SpentToday({ caller: { name, spentTodayNano, dailyBudgetNano } }: { caller: CallerView }) {
  const text = `${formatUsd(spentTodayNano)} of ${formatUsd(dailyBudgetNano)} today`
  return (
    <div className={styles.spent}>
      {text}
      <Meter label={`${name}’s daily budget`} value={spentTodayNano} max={dailyBudgetNano} text={text} />
    </div>
  )
}
