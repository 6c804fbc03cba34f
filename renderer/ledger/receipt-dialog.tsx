import { Cable } from 'lucide-react'
import type { ReceiptDetail } from '../../agents/domain/ledger-views.ts'
import type { Receipt } from '../../agents/domain/reports.ts'
import { PRUNED_TRANSCRIPT } from '../../agents/domain/upkeep.ts'
import { api } from '../api.ts'
import { Notice } from '../run/notice.tsx'
import { useRun } from '../run/run-store.ts'
import { clip, formatWhen } from '../run/wording.ts'
import { selectEnvelope, showBottomTab } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { showOnWire } from '../wire/wire-filter.ts'
import { Cost, Usd } from './amount.tsx'
import { arithmeticOf, dollars } from './arithmetic.ts'
import styles from './dialogs.module.css'
import { useNames } from './names.ts'
import table from './table.module.css'
import { Transcript } from './transcript.tsx'
import { useOnce } from './use-query.ts'

const BASES = {
  reported: 'Reported: the provider gave these counts.',
  estimated: 'Estimated: the provider did not report all of its usage.',
  unknown: 'Unknown: there is no price for this call, so no total includes its cost.',
}

async function loadReceipt(id: number) {
  const detail = await api.ledger.receipt({ id })
  // The ledger can outlive a run's record.
  const run = await api.runs.get({ runId: detail.receipt.runId }).catch(() => undefined)
  return { ...detail, run }
}

export function ReceiptDialog(props: { id: number; onOpen: (id: number) => void; onClose: () => void }) {
  const { id, onOpen, onClose } = props
  const { data, error } = useOnce(loadReceipt, id)
  const here = useRun(({ teamId }) => teamId === data?.run?.teamId)
  const hasEnvelope = data?.envelopeSeq !== undefined && data.request !== PRUNED_TRANSCRIPT
  function showEnvelope() {
    if (data?.envelopeSeq === undefined) return
    showOnWire(data.receipt.runId)
    selectEnvelope(data.envelopeSeq, data.run?.tasks[data.receipt.taskId])
    showBottomTab('wire')
  }
  const footer = (
    <>
      {data?.run && !here && (
        <span className={table.quiet}>Open the team “{data.run.teamId}” to see its envelope.</span>
      )}
      <Button icon={Cable} disabled={!here || !hasEnvelope} onClick={showEnvelope}>
        Show its envelope
      </Button>
      <Button onClick={onClose}>Done</Button>
    </>
  )
  return (
    <Dialog
      title={`${data?.receipt.kind === 'correction' ? 'Correction' : 'Receipt'} ${id}`}
      description={data && `${data.receipt.model} · ${formatWhen(data.receipt.at)}`}
      widthPx={720}
      footer={footer}
      onClose={onClose}
    >
      {error && <Notice tone="danger">{error}</Notice>}
      {data && (
        <>
          <Parties receipt={data.receipt} team={data.run?.teamId} />
          <Arithmetic receipt={data.receipt} />
          <Facts {...data} onOpen={onOpen} />
          <Transcript key={id} request={data.request} reply={data.reply} />
        </>
      )}
    </Dialog>
  )
}

function Parties({ receipt, team }: { receipt: Receipt; team?: string }) {
  const nameOf = useNames({ team })
  const parties = {
    'Asked by': nameOf('asker', receipt.askedBy),
    'Thought by': nameOf('agent', receipt.agent),
    'Paid by': receipt.owner,
  }
  return (
    <dl className={styles.parties}>
      {Object.entries(parties).map(([role, name]) => (
        <div key={role}>
          <dt>{role}</dt>
          <dd>{name}</dd>
        </div>
      ))}
    </dl>
  )
}

function Arithmetic({ receipt }: { receipt: Receipt }) {
  const unknown = receipt.basis === 'unknown' && receipt.costNano === 0
  return (
    <table className={table.table} aria-label="Arithmetic">
      <tbody>
        {arithmeticOf(receipt).map(({ name, sum, amount }) => (
          <tr key={name}>
            <th scope="row" data-words>
              {name}
            </th>
            <td className={table.quiet}>{sum}</td>
            <td>{amount}</td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" data-words colSpan={2}>
            Cost
          </th>
          <td>{unknown ? 'unknown' : `${receipt.basis === 'estimated' ? '≈' : ''}${dollars(receipt.costNano)}`}</td>
        </tr>
      </tfoot>
    </table>
  )
}

function Facts({ receipt, corrections, onOpen }: ReceiptDetail & { onOpen: (id: number) => void }) {
  const over = receipt.costNano > receipt.heldNano
  return (
    <dl className={styles.facts}>
      <dt>Basis</dt>
      <dd className={receipt.basis === 'reported' ? undefined : styles.warn}>{BASES[receipt.basis]}</dd>
      {receipt.priceSource && (
        <>
          <dt>Price from</dt>
          <dd>{receipt.priceSource}</dd>
        </>
      )}
      {receipt.kind === 'receipt' && (
        <>
          <dt>Held first</dt>
          <dd className={over ? styles.warn : undefined}>
            <Usd nano={receipt.heldNano} />
            {over ? '. The provider billed more than this.' : receipt.heldNano > 0 && '. What was not spent went back.'}
          </dd>
        </>
      )}
      {receipt.rawUsage != null && (
        <>
          <dt>As reported</dt>
          <dd>
            <code>{clip(JSON.stringify(receipt.rawUsage), 2000)}</code>
          </dd>
        </>
      )}
      {corrections.length > 0 && (
        <>
          <dt>{receipt.kind === 'receipt' ? 'Corrected by' : 'See also'}</dt>
          <dd>
            {corrections.map((other) => (
              <Button key={other.id} size="small" onClick={() => onOpen(other.id)}>
                {other.kind === 'receipt' ? 'Receipt' : 'Correction'} {other.id}: <Cost of={other} />
              </Button>
            ))}
          </dd>
        </>
      )}
    </dl>
  )
}
