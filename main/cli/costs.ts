import { addSpend, type Claims, formatClaims, formatCost, NO_SPEND, type Spend } from '../../agents/domain/cost.ts'
import { exactUsd, formatUsd } from '../../agents/domain/money.ts'
import type { LedgerRow } from '../../agents/domain/reports.ts'
import { table } from './terminal.ts'

const totalOf = (rows: LedgerRow[]) => rows.reduce((sum, row) => addSpend(sum, row.spend), NO_SPEND)

export function costUsd({ costNano, basis }: Pick<Spend, 'costNano' | 'basis'>): string | null {
  return basis === 'unknown' ? null : exactUsd(costNano)
}

export function agentJson({ spend, feesPaidNano, feesEarnedNano, claims }: LedgerRow) {
  const { calls, inputTokens, cachedInputTokens, outputTokens, basis } = spend
  const fees = { feesPaidUsd: exactUsd(feesPaidNano), feesEarnedUsd: exactUsd(feesEarnedNano) }
  const own = { calls, inputTokens, cachedInputTokens, outputTokens, costUsd: costUsd(spend), basis, ...fees }
  // What a remote agent spends is not known here. All that there is, is its word.
  return claims
    ? { ...own, costUsd: null, basis: 'unknown', claimedCostUsd: claims.unreported > 0 ? null : costUsd(claims.spend) }
    : own
}

/** Where part of the cost is unknown the total is null too, and `knownCostUsd` has the rest. */
export function costsJson(rows: LedgerRow[]) {
  const total = totalOf(rows)
  return {
    costUsd: costUsd(total),
    ...(total.basis === 'unknown' && { knownCostUsd: exactUsd(total.costNano) }),
    agents: Object.fromEntries(rows.map((row) => [row.agent, agentJson(row)])),
  }
}

export function countCells({ calls, inputTokens, cachedInputTokens, outputTokens }: Spend): string[] {
  return [calls, inputTokens, cachedInputTokens, outputTokens].map((count) => count.toLocaleString('en-US'))
}

export function costsTable(rows: LedgerRow[]): string {
  const hasFees = rows.some((row) => row.feesPaidNano > 0)
  const figures = (spend: Spend, claims?: Claims) => [
    ...countCells(spend),
    claims ? formatClaims(claims) : formatCost(spend),
  ]
  const fees = (row: LedgerRow) => (hasFees ? [formatUsd(row.feesPaidNano), formatUsd(row.feesEarnedNano)] : [])
  return table([
    ['Agent', 'Calls', 'Input', 'Cached', 'Output', 'Cost', ...(hasFees ? ['Fees paid', 'Fees earned'] : [])],
    ...rows.map((row) => [row.agent, ...figures(row.spend, row.claims), ...fees(row)]),
    ['Total', ...figures(totalOf(rows))],
  ])
}
