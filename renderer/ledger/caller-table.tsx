import { useCallback } from 'react'
import { addSpend, NO_SPEND } from '../../agents/domain/cost.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { api } from '../api.ts'
import { useLive } from '../run/use-live.ts'
import { formatCount } from '../run/wording.ts'
import { SpentToday, useCallers } from '../serving/caller-list.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import styles from './ledger-panel.module.css'
import { SpendCells } from './spend-cells.tsx'

const COLUMNS = ['Caller', 'Runs', 'Calls', 'Input', 'Cached', 'Output', 'Cost', 'Daily budget']

/** What each caller's runs have cost this team. */
export function CallerTable({ teamId }: { teamId: string }) {
  const load = useCallback(() => api.ledger.byCaller({ teamId }), [teamId])
  const { data: rows, error } = useLive(teamId, load)
  const callers = useCallers().data
  if (error) return <EmptyState title="The ledger could not be read">{error}</EmptyState>
  if (rows?.length === 0) {
    return <EmptyState title="No runs yet">Send a prompt, or serve the team and add a caller.</EmptyState>
  }
  return (
    <table className={styles.table} aria-label="Ledger">
      <thead>
        <tr>
          {COLUMNS.map((column, index) => (
            <th key={column} scope="col" data-words={index === 0 || index === COLUMNS.length - 1 || undefined}>
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows?.map(({ caller, runs, spend }) => {
          const name = callerNameOf(caller)
          const terms = callers?.find((known) => known.name === name && known.revokedAt === null)
          return (
            <tr key={caller}>
              <th scope="row" data-words>
                <span className={styles.name}>{name ?? 'You'}</span>
              </th>
              <td>{formatCount(runs)}</td>
              <SpendCells spend={spend} />
              <td data-words className={`${styles.walletCell} ${styles.quiet}`}>
                {terms ? <SpentToday caller={terms} /> : name && callers && 'revoked'}
              </td>
            </tr>
          )
        })}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" data-words>
            Total
          </th>
          <td>{formatCount(rows?.reduce((sum, { runs }) => sum + runs, 0) ?? 0)}</td>
          <SpendCells spend={rows?.map(({ spend }) => spend).reduce(addSpend, NO_SPEND) ?? NO_SPEND} />
          <td />
        </tr>
      </tfoot>
    </table>
  )
}
