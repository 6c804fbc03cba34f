import type { WalletView } from '../../agents/domain/reports.ts'
import { Meter } from '../ui/meter.tsx'
import { describeWallet, fundsOf } from './gauge.ts'
import { LowMark } from './low-mark.tsx'
import styles from './wallets.module.css'

export function WalletMeter({ label, wallet }: { label: string; wallet: WalletView }) {
  const fundsNano = fundsOf(wallet)
  // A wallet that was given nothing is as empty as one that has spent all.
  const [value, max] = fundsNano > 0 ? [wallet.spentNano, fundsNano] : [1, 1]
  return (
    <div className={styles.meter}>
      <LowMark spentNano={wallet.spentNano} capNano={fundsNano} />
      <Meter label={label} value={value} max={max} text={describeWallet(wallet)} />
    </div>
  )
}
