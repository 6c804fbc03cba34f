import { addSpend, formatCost, NO_SPEND } from '../../agents/domain/cost.ts'
import { formatUsd } from '../../agents/domain/money.ts'
import type { LedgerRow } from '../../agents/domain/reports.ts'
import { api } from '../api.ts'
import { showRun, useRun } from '../run/run-store.ts'
import { formatCount, formatWhen } from '../run/wording.ts'
import { agentColor } from '../ui/agent-color.ts'
import { Bars, MARKS } from './bars.tsx'
import { doubtsAside } from './ledger-lines.ts'
import { useQuery } from './use-query.ts'

const RUNS = 10
const { recent, page } = api.ledger

type Figures = Pick<LedgerRow, 'spend' | 'feesEarnedNano'>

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

function totalOf(rows: Figures[]): Figures {
  return {
    spend: rows.map(({ spend }) => spend).reduce(addSpend, NO_SPEND),
    feesEarnedNano: rows.reduce((sum, row) => sum + row.feesEarnedNano, 0),
  }
}

export function RecentRuns({ teamId }: { teamId: string }) {
  const shownRunId = useRun(({ run }) => run?.runId)
  const { data = [] } = useQuery(recent, { teamId, limit: RUNS })
  const lines = useQuery(page, { filter: { team: teamId }, by: 'run', limit: RUNS }).data?.lines ?? []
  const unsure = (runId: string) => doubtsAside(...lines.filter(({ key }) => key === runId))
  const runs = data.map(({ run, rows }) => ({ run, rows, total: totalOf(rows) }))
  const measure = MEASURES.find(({ of }) => runs.some(({ total }) => of(total) > 0)) ?? COST
  const tallest = runs.toSorted((a, b) => measure.of(b.total) - measure.of(a.total))[0]?.total
  const bars = runs.map(({ run, rows, total }) => ({
    key: run.runId,
    text: `${formatWhen(run.startedAt)} · ${measure.name} ${measure.format(total)}${unsure(run.runId)} · ${run.prompt.slice(0, 80)}`,
    mark: MARKS[total.spend.basis],
    current: run.runId === shownRunId,
    parts: rows
      .toSorted((a, b) => a.agent.localeCompare(b.agent))
      .map((row) => ({ key: row.agent, size: measure.of(row), color: agentColor(row.agent) })),
    onClick: () => showRun(run.runId),
  }))
  const idle = runs.length > 0 && runs.every(({ total }) => total.spend.calls === 0) ? 'no calls' : undefined
  const scale = tallest && measure.of(tallest) > 0 ? `${measure.name} up to ${measure.format(tallest)}` : idle
  return <Bars title={`Last ${RUNS} runs`} scale={scale} bars={bars} slots={RUNS} />
}
