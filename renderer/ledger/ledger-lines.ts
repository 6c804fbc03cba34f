import { NO_SPEND } from '../../agents/domain/cost.ts'
import type { Figures, LedgerLine, LedgerPage, LedgerQuery } from '../../agents/domain/ledger-views.ts'
import { api } from '../api.ts'
import { formatCount } from '../run/wording.ts'

const MOST_OWNERS = 20

export interface Line extends LedgerLine {
  name: string
  /** By agent only. */
  payer?: string
  remote?: boolean
  /** What is left of an agent's wallet, or of a caller's daily budget. */
  leftNano?: number
}

export function idleLine(key: string): LedgerLine {
  const nothing = { feesPaidNano: 0, feesEarnedNano: 0, cacheSavedNano: 0, skillAnswers: 0 }
  return { key, spend: NO_SPEND, withDelegates: NO_SPEND, estimatedCalls: 0, unknownCalls: 0, ...nothing }
}

/** An agent also has a line for what its delegates spent. */
function hasEntries({ spend, feesPaidNano, feesEarnedNano, skillAnswers }: Figures): boolean {
  return spend.calls + feesPaidNano + feesEarnedNano + skillAnswers > 0
}

/** A page, and by agent the owners who paid at the time, which a wallet's present owner may not be. */
export async function loadPage(query: LedgerQuery): Promise<LedgerPage & { payers: Map<string, string[]> }> {
  const page = await api.ledger.page(query)
  const payers = new Map<string, string[]>()
  if (query.by !== 'agent') return { ...page, payers }
  const owners = await api.ledger.page({ filter: query.filter, by: 'owner', limit: MOST_OWNERS })
  for (const { key: owner } of owners.lines) {
    const { lines } =
      owners.count === 1
        ? page
        : await api.ledger.page({ by: 'agent', filter: { ...query.filter, owner }, limit: 5000 })
    for (const { key } of lines.filter(hasEntries)) payers.set(key, [...(payers.get(key) ?? []), owner])
  }
  return { ...page, payers }
}

/** How many calls a cost is unsure of: "2 estimated · 1 unknown". */
export function doubts(...lines: Figures[]): string {
  const estimatedCalls = lines.reduce((sum, line) => sum + line.estimatedCalls, 0)
  const unknownCalls = lines.reduce((sum, line) => sum + line.unknownCalls, 0)
  return [
    estimatedCalls > 0 && `${formatCount(estimatedCalls)} estimated`,
    unknownCalls > 0 && `${formatCount(unknownCalls)} unknown`,
  ]
    .filter(Boolean)
    .join(' · ')
}

/** The same, to follow a cost in a sentence. */
export function doubtsAside(...lines: Figures[]): string {
  return doubts(...lines) && ` (calls: ${doubts(...lines)})`
}

/** What the total leaves out, counted in remote agents' tasks: "+ 1 not reported". */
export function leftOut({ claims }: Figures): string {
  const { tasks = 0, unreported = 0 } = claims ?? {}
  return [unreported > 0 && `+ ${unreported} not reported`, tasks > unreported && `+ ${tasks - unreported} claimed`]
    .filter(Boolean)
    .join(' ')
}
