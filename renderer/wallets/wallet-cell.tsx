import { Plus } from 'lucide-react'
import { useState } from 'react'
import { Balance } from '../ledger/amount.tsx'
import { TopUpDialog } from '../ledger/top-up-dialog.tsx'
import { useWallets } from '../ledger/wallet-store.ts'
import { useAgentName } from '../run/agent-names.ts'
import { IconButton } from '../ui/button.tsx'
import { Meter } from '../ui/meter.tsx'
import styles from './wallets.module.css'

/** An agent's wallet on one line. Nothing for an agent that is not in the open team. */
export function WalletCell({ agent }: { agent: string }) {
  const wallet = useWallets(({ wallets }) => wallets[agent])
  const name = useAgentName(agent)
  const [open, setOpen] = useState(false)
  if (!wallet) return null
  const fundsNano = wallet.budgetNano + wallet.addedNano
  return (
    <div className={styles.cell}>
      <Meter label={`${name}’s wallet`} value={fundsNano - wallet.leftNano} max={fundsNano} text="" />
      <span>
        <Balance nano={wallet.leftNano} /> left
      </span>
      <IconButton size="small" icon={Plus} label={`Top up ${name}`} onClick={() => setOpen(true)} />
      {open && <TopUpDialog agent={agent} name={name} used="" onClose={() => setOpen(false)} />}
    </div>
  )
}
