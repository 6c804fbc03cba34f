import { MessageCircleQuestion } from 'lucide-react'
import { Cost, Usd } from '../ledger/amount.tsx'
import { ownerWaits } from '../serving/owner-waits.ts'
import { showBottomTab, showRightTab } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import styles from './run-meter.module.css'
import { useRun } from './run-store.ts'

export function jumpToWaits(): void {
  showRightTab('run')
  requestAnimationFrame(() => {
    const card = document.querySelector('[data-wait]')
    card?.scrollIntoView({ block: 'start' })
    card?.querySelector<HTMLElement>('textarea, input, [type="submit"]')?.focus({ preventScroll: true })
  })
}

export function RunMeter() {
  const spend = useRun(({ run }) => run?.spend)
  const capNano = useRun(({ run }) => run?.capNano ?? 0)
  const waiting = useRun(({ run }) => (run ? ownerWaits(run).length : 0))
  if (!spend) return null
  return (
    <>
      {waiting > 0 && (
        <Button className={styles.waiting} icon={MessageCircleQuestion} onClick={jumpToWaits}>
          {waiting} waiting
        </Button>
      )}
      <Button onClick={() => showBottomTab('ledger')}>
        <span className={styles.figures}>
          This run{' '}
          <strong>
            <Cost of={spend} />
          </strong>{' '}
          of <Usd nano={capNano} />
        </span>
      </Button>
    </>
  )
}
