import { Meter as Base } from '@base-ui/react/meter'
import { WARN_AT } from '../../agents/domain/reports.ts'
import styles from './meter.module.css'

interface MeterProps {
  label: string
  value: number
  max: number
  /** The value in words, for screen readers and the tooltip. */
  text?: string
}

/** How much of a budget is used: amber from four fifths, red when it is gone. Fills its parent's width. */
export function Meter({ label, value, max, text }: MeterProps) {
  const used = max > 0 ? Math.min(1, value / max) : Number(value > 0)
  const level = used >= 1 ? 'gone' : used >= WARN_AT ? 'low' : 'fine'
  return (
    <Base.Root className={styles.meter} value={used * 100} aria-label={label} aria-valuetext={text} title={text}>
      {used > 0 && <Base.Indicator className={styles.fill} data-level={level} />}
    </Base.Root>
  )
}
