import type { Claims, Spend } from './cost.ts'
import type { Receipt } from './reports.ts'

export const GROUPINGS = ['agent', 'run', 'model', 'owner', 'caller', 'day', 'team', 'asker'] as const
export type Grouping = (typeof GROUPINGS)[number]

/**
 * Which entries a view covers. Days are local, as 2027-01-31, and both ends count. A line's `key` goes back in here,
 * under its grouping, to drill into it. `agent` thought, `owner` paid, and `asker` sent the task.
 */
export interface LedgerFilter {
  team?: string
  run?: string
  agent?: string
  model?: string
  owner?: string
  caller?: string
  asker?: string
  from?: string
  to?: string
}

export interface Figures {
  /** Paid to providers, for models and tools. Fees are no part of it. */
  spend: Spend
  /** How many of the calls have an estimated cost, and how many an unknown one. */
  estimatedCalls: number
  unknownCalls: number
  feesPaidNano: number
  feesEarnedNano: number
  /** What cache reads saved, less what cache writes cost extra. It can be negative. */
  cacheSavedNano: number
  /** Tasks that a skill answered with no model. */
  skillAnswers: number
  claims?: Claims
}

export interface LedgerLine extends Figures {
  /** By model, fees and skills' answers have the empty key. */
  key: string
  /** For a run: the start of its prompt, and when it began. */
  label?: string
  at?: number
  /** By agent only: its own cost with that of all the tasks under its own. These overlap, so they have no sum. */
  withDelegates?: Pick<Spend, 'costNano' | 'basis'>
}

export const SORTS = [
  'key',
  'calls',
  'inputTokens',
  'cachedInputTokens',
  'outputTokens',
  'cost',
  'withDelegates',
  'feesPaid',
  'feesEarned',
] as const

export interface LedgerQuery {
  filter: LedgerFilter
  by: Grouping
  sort?: { by: (typeof SORTS)[number]; descending: boolean }
  offset?: number
  limit: number
}

/** One page of lines. `total` and `count` cover every line, not only the page's. */
export interface LedgerPage {
  lines: LedgerLine[]
  count: number
  total: Figures
}

/** Cost for each day that has any, oldest first, split by a grouping. */
export type SpendByDay = { day: string; parts: ({ key: string } & Pick<Spend, 'costNano' | 'basis'>)[] }[]

/** What one owner's agents have paid another's in fees, less what came back. */
export interface Debt {
  from: string
  to: string
  amountNano: number
}

export interface ReceiptDetail {
  receipt: Receipt
  /** The entries that correct it or that it corrects, oldest first. */
  corrections: Receipt[]
  /** The `seq` of the envelope that sent its task. */
  envelopeSeq?: number
  /** The request exactly as it was sent, and the reply as it was understood. Absent where none was kept. */
  request?: string
  reply?: string
}

/** The same tokens at another model's rates. Always an estimate: another model counts and answers differently. */
export interface WhatIf {
  /** The catalogue's name for that model, where the rates come from there. */
  matched?: string
  lines: { agent: string; actual: Pick<Spend, 'costNano' | 'basis'>; estimateNano: number }[]
  actual: Pick<Spend, 'costNano' | 'basis'>
  estimateNano: number
}

/** From a team's latest completed runs. */
export interface TypicalCost {
  runs: number
  median: Pick<Spend, 'costNano' | 'basis'>
  highest: Pick<Spend, 'costNano' | 'basis'>
}
