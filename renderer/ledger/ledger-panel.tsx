import { Wallet } from 'lucide-react'
import { useCallback, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { api } from '../api.ts'
import { useRun } from '../run/run-store.ts'
import { useLive } from '../run/use-live.ts'
import { useTeam } from '../team/team-store.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import { Select } from '../ui/select.tsx'
import { CallerTable } from './caller-table.tsx'
import { ledgerLines, type Sort } from './ledger-lines.ts'
import styles from './ledger-panel.module.css'
import { LedgerTable } from './ledger-table.tsx'
import type { Scope } from './receipts.tsx'
import { RecentRuns } from './recent-runs.tsx'
import { useWallets } from './wallet-store.ts'

const SPANS = [
  { value: 'run', label: 'This run' },
  { value: 'all', label: 'All runs' },
] as const

const VIEWS = [
  { value: 'agent', label: 'By agent' },
  { value: 'caller', label: 'By caller' },
] as const

export function LedgerPanel() {
  const teamId = useRun((state) => state.teamId) ?? ''
  const shownRunId = useRun(({ run }) => run?.runId)
  const [view, setView] = useState<'agent' | 'caller'>('agent')
  const [chosen, setChosen] = useState<'run' | 'all'>('run')
  const runId = view === 'agent' ? shownRunId : undefined
  const span = runId ? chosen : 'all'
  const options = SPANS.map((option) => ({ ...option, disabled: option.value === 'run' && !runId }))
  return (
    <div className={styles.panel}>
      <div className={styles.tools}>
        <Select variant="ghost" label="Runs counted" value={span} options={options} onChange={setChosen} />
        <Select variant="ghost" label="Rows" value={view} options={VIEWS} onChange={setView} />
      </div>
      {view === 'agent' ? (
        <AgentLedger teamId={teamId} runId={span === 'run' ? runId : undefined} />
      ) : (
        <>
          <CallerTable teamId={teamId} />
          <RecentRuns teamId={teamId} />
        </>
      )}
    </div>
  )
}

function AgentLedger({ teamId, runId }: Scope) {
  // Only what the rows show, so that typing an agent's instructions leaves them asleep.
  const names = useTeam(
    useShallow(({ doc }) => Object.fromEntries(Object.entries(doc?.agents ?? {}).map(([id, { name }]) => [id, name]))),
  )
  const remoteIds = useTeam(
    useShallow(({ doc }) => Object.entries(doc?.agents ?? {}).flatMap(([id, { url }]) => (url ? id : []))),
  )
  const wallets = useWallets(useShallow((state) => state.wallets))
  const [sort, setSort] = useState<Sort>()
  const load = useCallback(() => api.ledger.report({ teamId, runId }), [teamId, runId])
  const { data: rows = [], error } = useLive(`${teamId}/${runId}`, load)
  const lines = ledgerLines({ names, remoteIds }, rows, wallets, sort)

  if (error) return <EmptyState title="The ledger could not be read">{error}</EmptyState>
  if (lines.length === 0) {
    return (
      <EmptyState icon={Wallet} title="No wallets yet">
        Each agent that you add gets one. Its calls, tokens and cost appear here as it works.
      </EmptyState>
    )
  }
  return (
    <>
      <LedgerTable lines={lines} scope={{ teamId, runId }} sort={sort} onSort={setSort} />
      <RecentRuns teamId={teamId} />
    </>
  )
}
