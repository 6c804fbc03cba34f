import { ArrowRightLeft } from 'lucide-react'
import { useState } from 'react'
import type { LedgerFilter } from '../../agents/domain/ledger-views.ts'
import { api } from '../api.ts'
import { countOf } from '../run/wording.ts'
import { Button } from '../ui/button.tsx'
import { Cost, Usd } from './amount.tsx'
import { doubts } from './ledger-lines.ts'
import styles from './ledger-panel.module.css'
import { useQuery } from './use-query.ts'
import { WhatIfDialog } from './what-if-dialog.tsx'

const { page, debts } = api.ledger

/** What was saved, and the way to "what if". `withTotal` is for a view that has no total of its own. */
export function Summary({ filter, withTotal }: { filter: LedgerFilter; withTotal: boolean }) {
  const total = useQuery(page, { filter, by: 'team', limit: 1 }).data?.total
  const [asking, setAsking] = useState(false)
  if (!total || (total.spend.calls === 0 && total.skillAnswers === 0)) return null
  const { spend, cacheSavedNano, skillAnswers } = total
  const saved = { costNano: Math.abs(cacheSavedNano), basis: total.estimatedCalls ? 'estimated' : 'reported' } as const
  return (
    <div className={styles.summary}>
      <p>
        {withTotal && (
          <span>
            Total of {countOf(spend.calls, 'call')}: <Cost of={spend} />
            {doubts(total) && ` (${doubts(total)})`}.{' '}
          </span>
        )}
        {cacheSavedNano !== 0 && (
          <span>
            Caching {cacheSavedNano > 0 ? 'saved' : 'cost an extra'} <Cost of={saved} />.{' '}
          </span>
        )}
        {skillAnswers > 0 && <span>Skills answered {countOf(skillAnswers, 'request')} with no model.</span>}
      </p>
      {spend.calls > 0 && (
        <Button variant="ghost" size="small" icon={ArrowRightLeft} onClick={() => setAsking(true)}>
          What if…
        </Button>
      )}
      {asking && <WhatIfDialog filter={filter} total={total} onClose={() => setAsking(false)} />}
    </div>
  )
}

export function Debts({ filter }: { filter: LedgerFilter }) {
  const { data, error } = useQuery(debts, { filter })
  return (
    <ul className={styles.debts} aria-label="Owed through fees">
      {data?.map(({ from, to, amountNano }) => (
        <li key={JSON.stringify([from, to])}>
          <strong>{from}</strong> owes <strong>{to}</strong> <Usd nano={amountNano} /> in fees
        </li>
      ))}
      {(error || data?.length === 0) && <li>{error ?? 'No owner owes another anything in fees.'}</li>}
    </ul>
  )
}
