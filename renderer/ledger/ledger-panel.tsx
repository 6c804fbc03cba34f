import { Wallet } from 'lucide-react'
import { useCallback, useState } from 'react'
import { api } from '../api.ts'
import { useRun } from '../run/run-store.ts'
import { useLive } from '../run/use-live.ts'
import { useTeam } from '../team/team-store.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import { Select } from '../ui/select.tsx'
import { ledgerLines, type Sort } from './ledger-lines.ts'
import styles from './ledger-panel.module.css'
import { LedgerTable } from './ledger-table.tsx'
import { RecentRuns } from './recent-runs.tsx'
import { useWallets } from './wallet-store.ts'

const SPANS = [
  { value: 'run', label: 'This run' },
  { value: 'all', label: 'All runs' },
] as const

export function LedgerPanel() {
  const teamId = useRun((state) => state.teamId) ?? ''
  const shownRunId = useRun(({ run }) => run?.runId)
  const agents = useTeam(({ doc }) => doc?.agents)
  const wallets = useWallets((state) => state.wallets)
  const [chosen, setChosen] = useState<'run' | 'all'>('run')
  const [sort, setSort] = useState<Sort>()
  const span = shownRunId ? chosen : 'all'
  const runId = span === 'run' ? shownRunId : undefined
  const load = useCallback(() => api.ledger.report({ teamId, runId }), [teamId, runId])
  const { data: rows = [], error } = useLive(`${teamId}/${runId}`, load)
  const lines = ledgerLines(agents, rows, wallets, sort)

  if (error) return <EmptyState title="The ledger could not be read">{error}</EmptyState>
  if (lines.length === 0) {
    return (
      <EmptyState icon={Wallet} title="No wallets yet">
        Each agent that you add gets one. Its calls, tokens and cost appear here as it works.
      </EmptyState>
    )
  }
  const options = SPANS.map((option) => ({ ...option, disabled: option.value === 'run' && !shownRunId }))
  return (
    <div className={styles.panel}>
      <div className={styles.tools}>
        <Select variant="ghost" label="Runs counted" value={span} options={options} onChange={setChosen} />
      </div>
      <LedgerTable lines={lines} scope={{ teamId, runId }} sort={sort} onSort={setSort} />
      <RecentRuns teamId={teamId} />
    </div>
  )
}
