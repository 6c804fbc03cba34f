import { formatClaims, formatCost } from '../../agents/domain/cost.ts'
import { formatUsd } from '../../agents/domain/money.ts'
import { CLAIM_NOTE } from '../ledger/amount.tsx'
import { useWallets } from '../ledger/wallet-store.ts'
import { useReplaying } from '../replay/replay-store.ts'
import { useRun } from '../run/run-store.ts'
import { WalletMeter } from '../wallets/wallet-meter.tsx'
import styles from './agent-node.module.css'

/** The last line of an agent's node. */
export function Money({ id, remote }: { id: string; remote: boolean }) {
  const cost = useRun(({ run }) => {
    const { spend, claims } = run?.agents[id] ?? {}
    if (!remote) return spend ? formatCost(spend) : '–'
    if (claims && claims.unreported < claims.tasks) return formatClaims(claims)
    return spend ? 'cost not reported' : '–'
  })
  const earnedNano = useRun(({ run }) => run?.agents[id]?.feesEarnedNano ?? 0)
  // A wallet is known only as it is today.
  const replaying = useReplaying()
  const wallet = useWallets(({ wallets }) => (remote || replaying ? undefined : wallets[id]))
  return (
    <div className={styles.money}>
      <span className={styles.cost} title={`${cost}. ${remote ? CLAIM_NOTE : 'Its own model cost in this run.'}`}>
        {cost}
      </span>
      {earnedNano > 0 && (
        <span className={styles.earned} title="Fees earned in this run">
          {' '}
          +{formatUsd(earnedNano)} fees
        </span>
      )}
      {wallet && (
        <div className={styles.wallet}>
          <WalletMeter label="Wallet" wallet={wallet} />
        </div>
      )}
    </div>
  )
}
