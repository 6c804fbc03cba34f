import { addSpend, NO_SPEND } from '../../agents/domain/cost.ts'
import type { LedgerRow, WalletView } from '../../agents/domain/reports.ts'
import { agentName } from '../../agents/domain/team.ts'

export interface LedgerLine extends LedgerRow {
  name: string
  remote: boolean
  /** Missing for an agent that the team no longer has. */
  wallet?: WalletView
}

export const COLUMNS = {
  Agent: (line) => line.name,
  Payer: (line) => (line.remote ? 'outside' : (line.wallet?.owner ?? '')),
  Calls: (line) => line.spend.calls,
  Input: (line) => line.spend.inputTokens,
  Cached: (line) => line.spend.cachedInputTokens,
  Output: (line) => line.spend.outputTokens,
  Cost: (line) => line.spend.costNano,
  'Fees paid': (line) => line.feesPaidNano,
  Earned: (line) => line.feesEarnedNano,
  Wallet: (line) => line.wallet?.leftNano ?? 0,
} satisfies Record<string, (line: LedgerLine) => string | number>

export type Column = keyof typeof COLUMNS

export interface Sort {
  column: Column
  direction: 'ascending' | 'descending'
}

const NO_ROW = { spend: NO_SPEND, feesPaidNano: 0, feesEarnedNano: 0 }

/** A line for each agent of the team, and for each former one that has entries. Unsorted, they are in file order. */
export function ledgerLines(
  { names, remoteIds }: { names: Record<string, string | undefined>; remoteIds: string[] },
  rows: LedgerRow[],
  wallets: Record<string, WalletView>,
  sort: Sort | undefined,
): LedgerLine[] {
  const byAgent = new Map(rows.map((row) => [row.agent, row]))
  const lines = [...new Set([...Object.keys(names), ...byAgent.keys()])].map((agent) => ({
    ...(byAgent.get(agent) ?? NO_ROW),
    agent,
    name: agentName(agent, { name: names[agent] }),
    remote: remoteIds.includes(agent) || byAgent.get(agent)?.claims !== undefined,
    wallet: wallets[agent],
  }))
  if (!sort) return lines
  const sign = sort.direction === 'ascending' ? 1 : -1
  return lines.sort((first, second) => {
    const [a, b] = [first, second].map((line) => COLUMNS[sort.column](line))
    return sign * (typeof a === 'number' && typeof b === 'number' ? a - b : String(a).localeCompare(String(b)))
  })
}

export function totalOf(rows: LedgerRow[]): Omit<LedgerRow, 'agent'> {
  return rows.reduce(
    (sum, row) => ({
      spend: addSpend(sum.spend, row.spend),
      feesPaidNano: sum.feesPaidNano + row.feesPaidNano,
      feesEarnedNano: sum.feesEarnedNano + row.feesEarnedNano,
    }),
    NO_ROW,
  )
}

/** What the total leaves out, counted in remote agents: "+ 1 not reported". */
export function leftOut(rows: LedgerRow[]): string {
  const claims = rows.flatMap((row) => row.claims ?? [])
  const unreported = claims.filter(({ unreported }) => unreported > 0).length
  const claimed = claims.filter(({ tasks, unreported }) => tasks > unreported).length
  return [unreported && `+ ${unreported} not reported`, claimed && `+ ${claimed} claimed`].filter(Boolean).join(' ')
}
