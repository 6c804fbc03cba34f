import { formatCost, type Spend } from '../../agents/domain/cost.ts'
import { exactUsd, formatUsd } from '../../agents/domain/money.ts'

const BASIS_NOTES = {
  reported: '',
  estimated: ', estimated because the server did not report all of its usage',
  unknown: ' is known; the rest was not reported',
}

export const CLAIM_NOTE = 'A remote agent pays for its own work. What it says of the cost is in none of your totals.'

/** A cost, rounded for reading, with the exact figure as its tooltip. */
export function Cost({ of }: { of: Pick<Spend, 'costNano' | 'basis'> }) {
  const nothingKnown = of.basis === 'unknown' && of.costNano === 0
  const title = nothingKnown ? 'The cost was not reported' : `$${exactUsd(of.costNano)}${BASIS_NOTES[of.basis]}`
  return <span title={title}>{formatCost(of)}</span>
}

/** What is left, rounded down, so that a wallet that has been drawn on never looks full. */
export function Balance({ nano }: { nano: number }) {
  return <span title={`$${exactUsd(nano)}`}>{formatUsd(nano >= 1e9 ? nano - (nano % 1e7) : nano)}</span>
}

export function Usd({ nano }: { nano: number }) {
  return <span title={`$${exactUsd(nano)}`}>{formatUsd(nano)}</span>
}
