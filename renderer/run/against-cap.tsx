import type { ReactNode } from 'react'
import type { Spend } from '../../agents/domain/cost.ts'
import { Cost, Usd } from '../ledger/amount.tsx'
import { LowMark } from '../wallets/low-mark.tsx'
import styles from './run-meter.module.css'

interface Props {
  label: ReactNode
  spend: Pick<Spend, 'costNano' | 'basis'>
  capNano: number
}

/** What has been spent of a cap, with the warning once it runs low. */
export function AgainstCap({ label, spend, capNano }: Props) {
  return (
    <>
      <span className={styles.figures}>
        {label}{' '}
        <strong>
          <Cost of={spend} />
        </strong>{' '}
        of <Usd nano={capNano} />
      </span>
      <LowMark spentNano={spend.costNano} capNano={capNano} />
    </>
  )
}
