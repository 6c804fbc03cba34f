import { useState } from 'react'
import type { LedgerFilter } from '../../agents/domain/ledger-views.ts'
import { api } from '../api.ts'
import { formatCount, formatWhen } from '../run/wording.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import { Pager } from '../ui/pager.tsx'
import { Cost } from './amount.tsx'
import { quantityOf } from './arithmetic.ts'
import { useNames } from './names.ts'
import { ReceiptDialog } from './receipt-dialog.tsx'
import styles from './table.module.css'
import { useQuery } from './use-query.ts'

const PAGE_RECEIPTS = 100
const WORD_COLUMNS = ['When', 'Thought by', 'Paid by', 'Asked by', 'Model or tool']
const { receiptsOf } = api.ledger

export function Receipts({ filter }: { filter: LedgerFilter }) {
  const [cursors, setCursors] = useState<number[]>([])
  const [openId, setOpenId] = useState<number>()
  const nameOf = useNames(filter)
  const { data, error } = useQuery(receiptsOf, { filter, before: cursors.at(-1), limit: PAGE_RECEIPTS + 1 })
  if (error) return <EmptyState title="The receipts could not be read">{error}</EmptyState>
  if (!data) return null
  const receipts = data.slice(0, PAGE_RECEIPTS)
  const last = receipts.at(-1)
  if (!last) return <EmptyState title="No receipts">No model or paid tool was called here.</EmptyState>
  const skipped = cursors.length * PAGE_RECEIPTS
  return (
    <>
      <table className={styles.table} aria-label="Receipts">
        <thead>
          <tr>
            {[...WORD_COLUMNS, 'Used', 'Cost'].map((name) => (
              <th key={name} scope="col" data-words={WORD_COLUMNS.includes(name) || undefined}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {receipts.map((receipt) => (
            <tr key={receipt.id}>
              <th scope="row" data-words>
                <button type="button" className={styles.link} onClick={() => setOpenId(receipt.id)}>
                  {formatWhen(receipt.at)} · No. {receipt.id}
                </button>
              </th>
              {[nameOf('agent', receipt.agent), receipt.owner, nameOf('asker', receipt.askedBy), receipt.model].map(
                (text, index) => (
                  <td key={index} data-words>
                    <span className={styles.name} title={text}>
                      {text}
                    </span>
                  </td>
                ),
              )}
              <td className={styles.quiet}>{quantityOf(receipt)}</td>
              <td>
                <strong>
                  <Cost of={receipt} />
                </strong>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager
        onPrevious={cursors.length > 0 ? () => setCursors(cursors.slice(0, -1)) : undefined}
        onNext={data.length > PAGE_RECEIPTS ? () => setCursors([...cursors, last.id]) : undefined}
      >
        Receipts {formatCount(skipped + 1)} to {formatCount(skipped + receipts.length)}, newest first
      </Pager>
      {openId !== undefined && <ReceiptDialog id={openId} onOpen={setOpenId} onClose={() => setOpenId(undefined)} />}
    </>
  )
}
