import { api } from '../api.ts'
import { dayOf } from '../ledger/days.ts'
import { AgainstCap } from '../run/against-cap.tsx'
import styles from '../run/run-meter.module.css'
import { useLive } from '../run/use-live.ts'
import { openModelList, useSettings } from '../settings/settings-store.ts'
import { Button } from '../ui/button.tsx'

async function loadMonth() {
  const from = `${dayOf(new Date()).slice(0, 7)}-01`
  const [{ spentNano }, { total }] = await Promise.all([
    api.wallets.folder(),
    api.ledger.page({ filter: { from }, by: 'team', limit: 1 }),
  ])
  return { costNano: spentNano, basis: total.spend.basis }
}

/** What all teams have spent this month, against their cap. */
export function MonthMeter() {
  const { data: spend } = useLive('month', loadMonth)
  const capNano = useSettings(({ settings }) => settings?.monthlyCapNano)
  if (!spend || capNano === undefined) return null
  return (
    <Button
      variant="ghost"
      className={styles.month}
      title="All teams together, against the monthly cap. Click to change the cap."
      onClick={openModelList}
    >
      <AgainstCap label={<span className={styles.period}>Month</span>} spend={spend} capNano={capNano} />
    </Button>
  )
}
