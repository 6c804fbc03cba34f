import { useCallback } from 'react'
import { formatCost } from '../../agents/domain/cost.ts'
import { formatUsd } from '../../agents/domain/money.ts'
import type { LedgerRow } from '../../agents/domain/reports.ts'
import { api } from '../api.ts'
import { showRun, useRun } from '../run/run-store.ts'
import { useLive } from '../run/use-live.ts'
import { formatCount, formatWhen } from '../run/wording.ts'
import { agentColor } from '../ui/agent-color.ts'
import { totalOf } from './ledger-lines.ts'
import styles from './recent-runs.module.css'

const RUNS = 10

type Figures = Omit<LedgerRow, 'agent'>

interface Measure {
  name: string
  of: (row: Figures) => number
  format: (row: Figures) => string
}

const COST: Measure = { name: 'cost', of: (row) => row.spend.costNano, format: (row) => formatCost(row.spend) }
const tokensOf = ({ spend }: Figures) => spend.inputTokens + spend.outputTokens

/** A team on free models or on skills costs nothing, so its bars show the first thing that it does use. */
const MEASURES: Measure[] = [
  COST,
  { name: 'tokens', of: tokensOf, format: (row) => formatCount(tokensOf(row)) },
  { name: 'fees', of: (row) => row.feesEarnedNano, format: (row) => formatUsd(row.feesEarnedNano) },
]

export function RecentRuns({ teamId }: { teamId: string }) {
  const shownRunId = useRun(({ run }) => run?.runId)
  const load = useCallback(() => api.ledger.recent({ teamId, limit: RUNS }), [teamId])
  const { data = [] } = useLive(teamId, load)
  const bars = data.map(({ run, rows }) => ({ run, rows, total: totalOf(rows) }))
  const measure = MEASURES.find(({ of }) => bars.some(({ total }) => of(total) > 0)) ?? COST
  const tallest = bars.toSorted((a, b) => measure.of(b.total) - measure.of(a.total))[0]?.total
  const most = tallest ? measure.of(tallest) : 0
  return (
    <figure className={styles.chart} aria-label="Last 10 runs">
      <figcaption>
        Last {RUNS} runs{tallest && most > 0 && <span>{`${measure.name} up to ${measure.format(tallest)}`}</span>}
      </figcaption>
      <div className={styles.bars}>
        {bars.map(({ run, rows, total }) => (
          <button
            key={run.runId}
            type="button"
            className={styles.bar}
            title={`${formatWhen(run.startedAt)} · ${measure.name} ${measure.format(total)} · ${run.prompt.slice(0, 80)}`}
            aria-current={run.runId === shownRunId || undefined}
            onClick={() => showRun(run.runId)}
          >
            {rows
              .filter((row) => measure.of(row) > 0)
              .sort((a, b) => a.agent.localeCompare(b.agent))
              .map((row) => (
                <span
                  key={row.agent}
                  style={{ height: `${(100 * measure.of(row)) / most}%`, background: agentColor(row.agent) }}
                />
              ))}
          </button>
        ))}
        {bars.length === 0 && <p>Each run adds a bar.</p>}
      </div>
    </figure>
  )
}
