import type { WalletView } from '../../agents/domain/reports.ts'
import { Balance, Usd } from '../ledger/amount.tsx'
import { WalletMeter } from './wallet-meter.tsx'
import styles from './wallets.module.css'

/** A wallet's current period, as a sum that ends in what is left. */
export function WalletFigures({ wallet }: { wallet: WalletView }) {
  const terms = {
    Budget: wallet.budgetNano,
    [wallet.addedNano < 0 ? 'Moved out' : 'Added']: Math.abs(wallet.addedNano),
    Spent: wallet.spentNano,
    Held: wallet.heldNano,
  }
  return (
    <div className={styles.summary}>
      <dl className={styles.figures}>
        {Object.entries(terms).map(([term, nano]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>
              <Usd nano={nano} />
            </dd>
          </div>
        ))}
        <div>
          <dt>Left</dt>
          <dd>
            <Balance nano={wallet.leftNano} />
          </dd>
        </div>
      </dl>
      <WalletMeter label="Spent" wallet={wallet} />
    </div>
  )
}
