import { type Basis, formatCost, weakest } from '../../agents/domain/cost.ts'
import type { LedgerFilter, SpendByDay } from '../../agents/domain/ledger-views.ts'
import { api } from '../api.ts'
import { agentColor } from '../ui/agent-color.ts'
import { Bars, Legend, MARKS } from './bars.tsx'
import styles from './charts.module.css'
import { stretchesOf } from './days.ts'
import { doubtsAside } from './ledger-lines.ts'
import { drill, type View } from './ledger-store.ts'
import { useNames } from './names.ts'
import { useQuery } from './use-query.ts'

const MOST_NAMED = 7
const OTHERS = { key: '\0', name: 'Others', color: 'var(--border-strong)' }
const { byDay, page } = api.ledger

type Parts = SpendByDay[number]['parts']

function sumOf(parts: Parts) {
  return {
    costNano: parts.reduce((sum, part) => sum + part.costNano, 0),
    basis: parts.reduce<Basis>((basis, part) => weakest(basis, part.basis), 'reported'),
  }
}

/** Spend over time, stacked by the view's grouping, or by agent where that cannot be stacked. */
export function SpendChart({ filter, view }: { filter: LedgerFilter; view: View }) {
  const by = view === 'run' || view === 'day' || view === 'receipts' ? 'agent' : view
  const { data: days = [] } = useQuery(byDay, { filter, by })
  const lines = useQuery(page, { filter, by: 'day', limit: 5000 }).data?.lines ?? []
  const nameOf = useNames(filter)
  if (days.length === 0) return null
  const byKey = Map.groupBy(
    days.flatMap(({ parts }) => parts),
    ({ key }) => key,
  )
  const named = [...byKey]
    .map(([key, parts]) => ({ key, ...sumOf(parts) }))
    .sort((a, b) => b.costNano - a.costNano)
    .slice(0, MOST_NAMED)
    .map(({ key }, index) => ({
      key,
      name: nameOf(by, key),
      color: by === 'agent' ? agentColor(key) : `var(--agent-${index})`,
    }))
  const series = byKey.size > named.length ? [...named, OTHERS] : named
  const seriesOf = ({ key }: { key: string }) => named.find((one) => one.key === key) ?? OTHERS
  const { unit, stretches } = stretchesOf(days)
  const bars = stretches.map(({ label, from, to, parts }) => {
    const total = sumOf(parts)
    const unsure = doubtsAside(...lines.filter(({ key }) => key >= from && key <= to))
    const grouped = Map.groupBy(parts, seriesOf)
    const shares = series.filter((one) => grouped.has(one)).map((one) => ({ ...one, ...sumOf(grouped.get(one) ?? []) }))
    return {
      key: from,
      total,
      text: [`${label}: ${formatCost(total)}${unsure}`, ...shares.map((one) => `${one.name} ${formatCost(one)}`)].join(
        '\n',
      ),
      mark: MARKS[total.basis],
      parts: shares.map(({ key, color, costNano }) => ({ key, color, size: costNano })),
      onClick: () => drill('day', label, { from, to }),
    }
  })
  const tallest = bars.reduce((a, b) => (b.total.costNano > a.total.costNano ? b : a)).total
  const scale = tallest.costNano > 0 ? `up to ${formatCost(tallest)}` : undefined
  return (
    <Bars title={`Cost by ${unit}`} scale={scale} bars={bars} slots={bars.length}>
      <p className={styles.axis}>
        <span>{stretches[0]?.tick}</span>
        <span>{stretches.at(-1)?.tick}</span>
      </p>
      <Legend items={series} />
    </Bars>
  )
}
