import { TriangleAlert } from 'lucide-react'
import { warningOf } from './gauge.ts'
import styles from './wallets.module.css'

/** Nothing below the warning mark. From there on a sign, so that colour is not the only one. */
export function LowMark({ spentNano, capNano }: { spentNano: number; capNano: number }) {
  const warning = warningOf(spentNano, capNano)
  if (!warning) return null
  return (
    <span className={styles.low} data-gone={spentNano >= capNano} role="img" aria-label={warning} title={warning}>
      <TriangleAlert size={13} aria-hidden />
    </span>
  )
}
