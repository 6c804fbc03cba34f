import { useEffect } from 'react'
import { weakest } from '../../agents/domain/cost.ts'
import type { LedgerFilter } from '../../agents/domain/ledger-views.ts'
import { api } from '../api.ts'
import { setTint } from '../canvas/tint-store.ts'
import { useRun } from '../run/run-store.ts'
import { GroupedLines } from './grouped-lines.tsx'
import { Icicle } from './icicle.tsx'
import styles from './ledger-panel.module.css'
import { useLedger, useScope } from './ledger-store.ts'
import { Receipts } from './receipts.tsx'
import { RecentRuns } from './recent-runs.tsx'
import { SpendChart } from './spend-chart.tsx'
import { Debts, Summary } from './summary.tsx'
import { Crumbs, Toolbar } from './toolbar.tsx'
import { useQuery } from './use-query.ts'

const { page } = api.ledger

export function LedgerPanel() {
  const { period, filter } = useScope()
  const { view, tinted } = useLedger()
  const teamId = useRun((state) => state.teamId ?? '')
  const subject = JSON.stringify([filter, view])
  return (
    <>
      <Toolbar period={period} filter={filter} />
      <Crumbs period={period} />
      <div className={styles.scroller} data-ledger-scroller>
        <div className={styles.panel}>
          <div className={styles.lines}>
            {view === 'owner' && <Debts filter={filter} />}
            {view === 'receipts' ? (
              <Receipts key={subject} filter={filter} />
            ) : (
              <GroupedLines key={subject} filter={filter} by={view} />
            )}
            <Summary filter={filter} withTotal={view === 'receipts'} />
          </div>
          {period === 'run' ? (
            <RecentRuns teamId={teamId} />
          ) : (
            !filter.run && <SpendChart filter={filter} view={view} />
          )}
          {filter.run && <Icicle runId={filter.run} />}
        </div>
      </div>
      {tinted && (filter.team ?? teamId) === teamId && <Tint filter={{ ...filter, team: teamId }} />}
    </>
  )
}

/** Tints the canvas by the costs in view, for as long as it is mounted. */
function Tint({ filter }: { filter: LedgerFilter }) {
  const lines = useQuery(page, { filter, by: 'agent', limit: 5000 }).data?.lines
  useEffect(() => {
    if (!lines) return
    const basis = lines.map(({ spend }) => spend.basis).reduce(weakest, 'reported')
    setTint(Object.fromEntries(lines.map(({ key, spend }) => [key, spend.costNano])), basis)
  }, [lines])
  useEffect(() => () => setTint(null), [])
  return null
}
