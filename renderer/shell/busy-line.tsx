import { useSlowCalls } from '../connection/slow-calls.ts'
import styles from './busy-line.module.css'

/** Along the top of the window while anything slow is under way, whether or not its own panel tells more. */
export function BusyLine() {
  const isBusy = useSlowCalls((calls) => calls > 0)
  return isBusy && <div className={styles.line} role="progressbar" aria-label="Busy" />
}
