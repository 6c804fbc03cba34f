import { Cost, Usd } from '../ledger/amount.tsx'
import { showBottomTab } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { LowMark } from '../wallets/low-mark.tsx'
import styles from './run-meter.module.css'
import { useRun } from './run-store.ts'

export function RunMeter() {
  const spend = useRun(({ run }) => run?.spend)
  const capNano = useRun(({ run }) => run?.capNano ?? 0)
  if (!spend) return null
  return (
    <Button onClick={() => showBottomTab('ledger')}>
      <span className={styles.figures}>
        This run{' '}
        <strong>
          <Cost of={spend} />
        </strong>{' '}
        of <Usd nano={capNano} />
      </span>
      <LowMark spentNano={spend.costNano} capNano={capNano} />
    </Button>
  )
}
