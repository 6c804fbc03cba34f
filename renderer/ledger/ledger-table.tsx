import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, Plus } from 'lucide-react'
import { useState } from 'react'
import { formatUsd } from '../../agents/domain/money.ts'
import type { LedgerRow, WalletView } from '../../agents/domain/reports.ts'
import { selectAgents, useSelection } from '../shell/selection.ts'
import { useAgentColor } from '../ui/agent-color.ts'
import { IconButton } from '../ui/button.tsx'
import { Meter } from '../ui/meter.tsx'
import { Balance, CLAIM_NOTE, Usd } from './amount.tsx'
import { COLUMNS, type Column, type LedgerLine, leftOut, type Sort, totalOf } from './ledger-lines.ts'
import styles from './ledger-panel.module.css'
import { Receipts, type Scope } from './receipts.tsx'
import { ClaimCells, NONE, SpendCells } from './spend-cells.tsx'
import { TopUpDialog } from './top-up-dialog.tsx'

const PERIODS = { day: 'today', month: 'this month', total: 'in all' }
const WORD_COLUMNS: Column[] = ['Agent', 'Payer', 'Wallet']

interface LedgerTableProps {
  lines: LedgerLine[]
  scope: Scope
  sort: Sort | undefined
  onSort: (sort: Sort) => void
}

export function LedgerTable({ lines, scope, sort, onSort }: LedgerTableProps) {
  const total = totalOf(lines)
  const fees = total.feesPaidNano > 0
  const columns = (Object.keys(COLUMNS) as Column[]).filter(
    (name) => fees || (name !== 'Fees paid' && name !== 'Earned'),
  )

  function sortBy(column: Column) {
    const ascending = sort?.column === column ? sort.direction === 'descending' : WORD_COLUMNS.includes(column)
    onSort({ column, direction: ascending ? 'ascending' : 'descending' })
  }

  return (
    <table className={styles.table} aria-label="Ledger">
      <thead>
        <tr>
          {columns.map((column) => {
            const direction = sort?.column === column ? sort.direction : undefined
            const Arrow = direction === 'ascending' ? ArrowUp : ArrowDown
            return (
              <th
                key={column}
                scope="col"
                aria-sort={direction}
                data-words={WORD_COLUMNS.includes(column) || undefined}
              >
                <button type="button" onClick={() => sortBy(column)}>
                  {column}
                  {direction && <Arrow size={11} aria-hidden />}
                </button>
              </th>
            )
          })}
        </tr>
      </thead>
      <tbody>
        {lines.map((line) => (
          <Line key={line.agent} line={line} fees={fees} scope={scope} columns={columns.length} />
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" data-words>
            Total
          </th>
          <td />
          <Figures row={total} fees={fees} />
          <td data-words title={CLAIM_NOTE}>
            <span className={styles.leftOut}>{leftOut(lines)}</span>
          </td>
        </tr>
      </tfoot>
    </table>
  )
}

function Line({ line, fees, scope, columns }: { line: LedgerLine; fees: boolean; scope: Scope; columns: number }) {
  const [open, setOpen] = useState(false)
  const selected = useSelection(({ agentIds }) => agentIds.includes(line.agent))
  const color = useAgentColor(line.agent)
  const Chevron = open ? ChevronDown : ChevronRight
  function toggle() {
    setOpen(!open)
    selectAgents([line.agent])
  }
  return (
    <>
      <tr aria-current={selected || undefined}>
        <th scope="row" data-words>
          <button type="button" aria-expanded={open} title={`${line.name}’s receipts`} onClick={toggle}>
            <Chevron size={12} aria-hidden />
            <span className={styles.swatch} style={{ background: color }} />
            <span className={styles.name}>{line.name}</span>
          </button>
        </th>
        <td data-words className={styles.quiet}>
          <span className={styles.name}>{COLUMNS.Payer(line)}</span>
        </td>
        <Figures row={line} fees={fees} remote={line.remote} />
        <td data-words className={styles.walletCell}>
          {line.wallet && (!line.remote || line.feesPaidNano > 0) && (
            <WalletCell name={line.name} wallet={line.wallet} />
          )}
        </td>
      </tr>
      {open && (
        <tr>
          <td colSpan={columns} className={styles.opened}>
            <Receipts scope={scope} agent={line.agent} />
          </td>
        </tr>
      )}
    </>
  )
}

function Figures({ row, fees, remote }: { row: Omit<LedgerRow, 'agent'>; fees: boolean; remote?: boolean }) {
  return (
    <>
      {remote && row.spend.calls === 0 ? <ClaimCells claims={row.claims} /> : <SpendCells spend={row.spend} />}
      {fees && <td>{row.feesPaidNano ? <Usd nano={row.feesPaidNano} /> : NONE}</td>}
      {fees && <td>{row.feesEarnedNano ? <Usd nano={row.feesEarnedNano} /> : NONE}</td>}
    </>
  )
}

function WalletCell({ name, wallet }: { name: string; wallet: WalletView }) {
  const [toppingUp, setToppingUp] = useState(false)
  const fundsNano = wallet.budgetNano + wallet.addedNano
  const held = wallet.heldNano > 0 ? `, and ${formatUsd(wallet.heldNano)} held` : ''
  const used = `${formatUsd(wallet.spentNano)} of ${formatUsd(fundsNano)} spent ${PERIODS[wallet.period]}${held}`
  return (
    <div className={styles.wallet}>
      <Meter label={`${name}’s wallet`} value={fundsNano - wallet.leftNano} max={fundsNano} text={used} />
      <span className={styles.quiet}>
        <Balance nano={wallet.leftNano} /> left
      </span>
      <IconButton size="small" icon={Plus} label={`Top up ${name}`} onClick={() => setToppingUp(true)} />
      {toppingUp && <TopUpDialog agent={wallet.agent} name={name} used={used} onClose={() => setToppingUp(false)} />}
    </div>
  )
}
