import type { ReactNode } from 'react'
import { formatClaims } from '../../agents/domain/cost.ts'
import type { Grouping, SORTS } from '../../agents/domain/ledger-views.ts'
import { formatCount, formatWhen } from '../run/wording.ts'
import { CLAIM_NOTE, Cost, Usd } from './amount.tsx'
import { doubts, type Line } from './ledger-lines.ts'
import styles from './table.module.css'

export interface Column {
  name: string
  hint?: string
  /** Set at the left, and sorted from A to Z first. */
  words?: boolean
  /** How the workbench sorts by it. Without one, only the page on show is sorted. */
  sort?: (typeof SORTS)[number]
  value: (line: Line) => string | number
  cell: (line: Line) => ReactNode
}

const NONE = <span className={styles.quiet}>–</span>

/** A remote agent's counts stay out of the columns, so that each still adds up to its total. */
const onlyClaims = (line: Line) => line.spend.calls === 0 && line.remote

function tokens(name: string, sort: 'inputTokens' | 'cachedInputTokens' | 'outputTokens', hint: string): Column {
  const cell = ({ spend }: Line) => {
    const unreported = spend.basis === 'unknown' && spend[sort] === 0
    return spend.calls === 0 || unreported ? NONE : formatCount(spend[sort])
  }
  return { name, hint, sort, value: ({ spend }) => spend[sort], cell }
}

function fees(name: string, sort: 'feesPaid' | 'feesEarned'): Column {
  const value = (line: Line) => line[`${sort}Nano`]
  const hint = 'Fees move money between wallets, and are no part of the cost'
  return { name, hint, sort, value, cell: (line) => (value(line) ? <Usd nano={value(line)} /> : NONE) }
}

const PAYER: Column = {
  name: 'Payer',
  hint: 'The owner of the wallet that paid',
  words: true,
  value: ({ payer = '' }) => payer,
  cell: ({ payer }) => (
    <span className={`${styles.name} ${styles.quiet}`} title={payer}>
      {payer}
    </span>
  ),
}

const BEGAN: Column = {
  name: 'Began',
  words: true,
  sort: 'key',
  value: ({ at = 0 }) => at,
  cell: ({ at }) => at !== undefined && <span className={styles.quiet}>{formatWhen(at)}</span>,
}

const SPEND: Column[] = [
  {
    name: 'Calls',
    sort: 'calls',
    value: ({ spend }) => spend.calls,
    cell: (line) => (onlyClaims(line) ? NONE : formatCount(line.spend.calls)),
  },
  tokens('Input', 'inputTokens', 'Tokens read, the cached ones included'),
  tokens('Cached', 'cachedInputTokens', 'Input tokens that came from the cache'),
  tokens('Output', 'outputTokens', 'Tokens written, reasoning included'),
  {
    name: 'Cost',
    hint: 'Paid to providers for its own calls',
    sort: 'cost',
    value: ({ spend }) => spend.costNano,
    cell: (line) =>
      onlyClaims(line) ? (
        <span title={CLAIM_NOTE}>{line.claims ? formatClaims(line.claims) : NONE}</span>
      ) : (
        <>
          <strong>
            <Cost of={line.spend} />
          </strong>
          {doubts(line) && <small className={styles.doubt}>{doubts(line)}</small>}
        </>
      ),
  },
]

const WITH_DELEGATES: Column = {
  name: 'With delegates',
  hint: 'Its own cost and that of every task under its own. These overlap, so they have no total.',
  sort: 'withDelegates',
  value: ({ withDelegates }) => withDelegates?.costNano ?? 0,
  cell: ({ withDelegates }) => withDelegates && <Cost of={withDelegates} />,
}

/** The columns after the name. One that would say nothing is left out. */
export function columnsOf(by: Grouping, lines: Line[], total: Line): Column[] {
  const delegated = lines.some(
    ({ spend, withDelegates: all }) => all && (all.costNano !== spend.costNano || all.basis !== spend.basis),
  )
  const charged = total.feesPaidNano > 0 || total.feesEarnedNano > 0
  return [
    ...(by === 'agent' ? [PAYER] : by === 'run' ? [BEGAN] : []),
    ...SPEND,
    ...(delegated ? [WITH_DELEGATES] : []),
    ...(charged ? [fees('Fees paid', 'feesPaid'), fees('Earned', 'feesEarned')] : []),
  ]
}
