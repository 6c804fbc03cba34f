import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown, ArrowUp } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Grouping } from '../../agents/domain/ledger-views.ts'
import { useSelection } from '../shell/selection.ts'
import { useAgentColor } from '../ui/agent-color.ts'
import type { Column } from './columns.tsx'
import { type Line, leftOut } from './ledger-lines.ts'
import { drill, useLedger } from './ledger-store.ts'
import styles from './table.module.css'

/** Of more lines than this, only those near the view are drawn. */
const FEW_LINES = 30
const LINE_PX = 26

export interface Sort {
  column: Column
  descending: boolean
}

interface LedgerTableProps {
  by: Grouping
  /** The first is of the lines' names. */
  columns: Column[]
  lines: Line[]
  total: Line
  sort: Sort | undefined
  onSort: (sort: Sort) => void
}

export function LedgerTable({ by, columns, lines, total, sort, onSort }: LedgerTableProps) {
  const [table, setTable] = useState<HTMLElement | null>(null)
  const near = useVirtualizer({
    count: lines.length,
    enabled: lines.length > FEW_LINES,
    getScrollElement: () => table?.closest('[data-ledger-scroller]') ?? null,
    estimateSize: () => LINE_PX,
    overscan: 4,
  }).getVirtualItems()
  const [from, to] = lines.length > FEW_LINES ? [near[0]?.index ?? 0, (near.at(-1)?.index ?? 0) + 1] : [0, lines.length]
  const gap = (count: number) => count > 0 && <tr style={{ height: count * LINE_PX }} />
  const figures = columns.slice(1)
  const cells = (line: Line, cell = (column: Column): ReactNode => column.cell(line)) =>
    figures.map((column) => (
      <td key={column.name} data-words={column.words} data-column={column.name}>
        {cell(column)}
      </td>
    ))
  return (
    <table ref={setTable} className={styles.table} aria-label="Ledger">
      <thead>
        <tr>
          {columns.map((column) => {
            const sorted = sort?.column.name === column.name
            const Arrow = sort?.descending ? ArrowDown : ArrowUp
            const descending = sorted ? !sort.descending : !column.words
            return (
              <th
                key={column.name}
                scope="col"
                aria-sort={sorted ? (sort.descending ? 'descending' : 'ascending') : undefined}
                data-words={column.words}
                data-column={column.name}
              >
                <button type="button" title={column.hint} onClick={() => onSort({ column, descending })}>
                  {column.name}
                  {sorted && <Arrow size={11} aria-hidden />}
                </button>
              </th>
            )
          })}
        </tr>
      </thead>
      <tbody>
        {gap(from)}
        {lines.slice(from, to).map((line) => (
          <Row key={line.key} by={by} line={line}>
            {cells(line)}
          </Row>
        ))}
        {gap(lines.length - to)}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" data-words>
            <button type="button" title="Show its receipts" onClick={() => useLedger.setState({ view: 'receipts' })}>
              Total
            </button>
          </th>
          {cells(total, (column) => (
            <>
              {!column.words && column.cell(total)}
              {column.sort === 'cost' && total.claims && <small className={styles.doubt}>{leftOut(total)}</small>}
            </>
          ))}
        </tr>
      </tfoot>
    </table>
  )
}

function Row({ by, line: { key, name }, children }: { by: Grouping; line: Line; children: ReactNode }) {
  const selected = useSelection(({ agentIds }) => by === 'agent' && agentIds.includes(key))
  const color = useAgentColor(key)
  const narrow = () => drill(by, name, by === 'day' ? { from: key, to: key } : { [by]: key })
  return (
    <tr aria-current={selected || undefined}>
      <th scope="row" data-words>
        <button type="button" title={`${name}: see what this is made of`} onClick={narrow}>
          {by === 'agent' && <span className={styles.swatch} style={{ background: color }} />}
          <span className={styles.name} data-long={by === 'run' || by === 'model' || undefined}>
            {name}
          </span>
        </button>
      </th>
      {children}
    </tr>
  )
}
