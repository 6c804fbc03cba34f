import { useCallback, useState } from 'react'
import { costTerms } from '../../agents/domain/cost.ts'
import { exactUsd } from '../../agents/domain/money.ts'
import type { Receipt } from '../../agents/domain/reports.ts'
import { api } from '../api.ts'
import { AgentName } from '../run/agent-names.ts'
import { showRun } from '../run/run-store.ts'
import { useLive } from '../run/use-live.ts'
import { formatCount, formatWhen } from '../run/wording.ts'
import { selectTask, useSelection } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { Cost, Usd } from './amount.tsx'
import styles from './receipts.module.css'

export interface Scope {
  teamId: string
  runId?: string
}

const FIRST = 20
const MOST = 5000
const TERM_NAMES = { input: 'input', cachedInput: 'cached', cacheWrite: 'cache write', output: 'output' }

export function Receipts({ scope: { teamId, runId }, agent }: { scope: Scope; agent: string }) {
  const [limit, setLimit] = useState(FIRST)
  const load = useCallback(() => api.ledger.receipts({ teamId, runId, agent, limit }), [teamId, runId, agent, limit])
  const { data: receipts, error } = useLive(`${teamId}/${runId}`, load)
  if (!receipts?.length) {
    return <p className={styles.none}>{error ?? (receipts ? 'No receipts: it has called no model.' : 'Loading…')}</p>
  }
  return (
    <ul className={styles.list} aria-label="Receipts">
      {receipts.map((receipt) => (
        <ReceiptLine key={receipt.id} receipt={receipt} />
      ))}
      {receipts.length === limit && limit < MOST && (
        <li>
          <Button variant="ghost" size="small" onClick={() => setLimit(Math.min(MOST, limit * 3))}>
            Show older receipts
          </Button>
        </li>
      )}
    </ul>
  )
}

function ReceiptLine({ receipt }: { receipt: Receipt }) {
  const selected = useSelection(({ taskId }) => taskId === receipt.taskId)
  function reveal() {
    showRun(receipt.runId)
    selectTask(receipt.taskId, receipt.agent)
  }
  return (
    <li>
      <button type="button" className={styles.receipt} aria-current={selected || undefined} onClick={reveal}>
        <span className={styles.about}>
          {formatWhen(receipt.at)} · {receipt.model} · asked by <AgentName id={receipt.askedBy} /> · {receipt.basis}
        </span>
        <strong>
          <Cost of={receipt} />
        </strong>
        <span
          className={styles.sum}
          title={receipt.rawUsage ? `As reported: ${JSON.stringify(receipt.rawUsage)}` : undefined}
        >
          {arithmetic(receipt)}
        </span>
        {receipt.kind === 'receipt' && receipt.costNano > receipt.heldNano && (
          <span className={styles.over}>
            The provider billed more than the <Usd nano={receipt.heldNano} /> that was held.
          </span>
        )}
      </button>
    </li>
  )
}

function arithmetic({ kind, usage, rates, costNano }: Receipt): string {
  if (kind === 'correction') return 'A correction of an earlier receipt'
  if (!rates)
    return `${formatCount(usage.inputTokens)} input and ${formatCount(usage.outputTokens)} output, at no known price`
  const terms = costTerms(usage, rates)
    .filter(({ tokens }) => tokens > 0)
    .map(({ kind, tokens, rate }) => `${formatCount(tokens)} ${TERM_NAMES[kind]} × $${exactUsd(rate)}/M`)
  return `${terms.join(' + ') || 'No tokens'} = $${exactUsd(costNano)}`
}
