import { create } from 'zustand'
import type { WalletView } from '../../agents/domain/reports.ts'
import { api } from '../api.ts'
import { onChanges } from '../run/changes.ts'
import { coalesce } from '../run/keep-listening.ts'
import { useTeam } from '../team/team-store.ts'

/** The open team's wallets, by agent id. */
export const useWallets = create<{ wallets: Record<string, WalletView> }>(() => ({ wallets: {} }))

const refresh = coalesce(async () => {
  const { file } = useTeam.getState()
  if (!file?.doc) return
  // A team with errors has no wallets to report; the last good figures stay up while it is mended.
  const list = await api.wallets.list({ path: file.path }).catch(() => undefined)
  if (!list || useTeam.getState().file?.path !== file.path) return
  const before = useWallets.getState().wallets
  // An unchanged wallet keeps its identity, so that its node stays asleep.
  const kept = (wallet: WalletView) => {
    const old = before[wallet.agent]
    return old && JSON.stringify(old) === JSON.stringify(wallet) ? old : wallet
  }
  useWallets.setState({ wallets: Object.fromEntries(list.map((wallet) => [wallet.agent, kept(wallet)])) })
})

useTeam.subscribe(({ file }, before) => {
  if (file?.path !== before.file?.path) useWallets.setState({ wallets: {} })
  if (file !== before.file) refresh()
})
onChanges(refresh)
refresh()
