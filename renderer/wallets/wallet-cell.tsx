import { Plus } from 'lucide-react'
import { useState } from 'react'
import { Balance } from '../ledger/amount.tsx'
import { useWallets } from '../ledger/wallet-store.ts'
import { useAgentName } from '../run/agent-names.ts'
import { useTeam } from '../team/team-store.ts'
import { IconButton } from '../ui/button.tsx'
import { WalletDialog } from './wallet-dialog.tsx'
import { WalletMeter } from './wallet-meter.tsx'
import styles from './wallets.module.css'

/** An agent's wallet on one line. Nothing for an agent that is not in the open team. */
export function WalletCell({ agent }: { agent: string }) {
  const wallet = useWallets(({ wallets }) => wallets[agent])
  const path = useTeam(({ file }) => file?.path)
  const name = useAgentName(agent)
  const [open, setOpen] = useState(false)
  if (!wallet || !path) return null
  return (
    <div className={styles.cell}>
      <WalletMeter label={`${name}’s wallet`} wallet={wallet} />
      <span>
        <Balance nano={wallet.leftNano} /> left
      </span>
      <IconButton size="small" icon={Plus} label={`Top up ${name}`} onClick={() => setOpen(true)} />
      {open && <WalletDialog path={path} agent={agent} onClose={() => setOpen(false)} />}
    </div>
  )
}
