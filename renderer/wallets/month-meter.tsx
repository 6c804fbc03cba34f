import { api } from '../api.ts'
import { Usd } from '../ledger/amount.tsx'
import styles from '../run/run-meter.module.css'
import { useLive } from '../run/use-live.ts'
import { openModelList, useSettings } from '../settings/settings-store.ts'
import { Button } from '../ui/button.tsx'
import { LowMark } from './low-mark.tsx'

const loadFolder = () => api.wallets.folder()

/** What all teams have spent this month, against their cap. */
export function MonthMeter() {
  const spentNano = useLive('folder', loadFolder).data?.spentNano
  const capNano = useSettings(({ settings }) => settings?.monthlyCapNano)
  if (spentNano === undefined || capNano === undefined) return null
  return (
    <Button
      variant="ghost"
      className={styles.month}
      title="Counted against the monthly cap, for all teams: estimates included, unknown costs not. Click to change the cap."
      onClick={openModelList}
    >
      <span className={styles.figures}>
        Month{' '}
        <strong>
          <Usd nano={spentNano} />
        </strong>{' '}
        of <Usd nano={capNano} />
      </span>
      <LowMark spentNano={spentNano} capNano={capNano} />
    </Button>
  )
}
