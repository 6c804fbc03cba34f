import { exactUsd, formatUsd } from './money.ts'

/** Tokens of one call. Input includes what was read from and written to the cache; output includes reasoning. */
export interface Usage {
  inputTokens: number
  cachedInputTokens: number
  cacheWriteTokens: number
  /** Those of the cache writes that are kept for an hour. */
  longWriteTokens?: number
  outputTokens: number
  reasoningTokens: number
}

export const NO_USAGE: Usage = {
  inputTokens: 0,
  cachedInputTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  reasoningTokens: 0,
}

/** Nano-dollars per million tokens. */
export interface Rates {
  input: number
  cachedInput: number
  cacheWrite: number
  /** Cache writes that are kept for an hour, where they are priced apart. */
  longWrite?: number
  output: number
  /** Where it is priced apart from other output. */
  reasoning?: number
  /** A charge on each call: like the others, per million. */
  request?: number
}

export const RATE_WORDS: Record<keyof Rates, string> = {
  input: 'input',
  cachedInput: 'cached input',
  cacheWrite: 'cache write',
  longWrite: 'one-hour cache write',
  output: 'output',
  reasoning: 'reasoning',
  request: 'request',
}

/** The `priceSource` of a receipt whose cost the provider itself reported. Its rates need not add up to that cost. */
export const PROVIDER_FIGURE = "the provider's own figure"

export const BASES = ['reported', 'estimated', 'unknown'] as const
export type Basis = (typeof BASES)[number]

export function weakest(a: Basis, b: Basis): Basis {
  return BASES.indexOf(a) >= BASES.indexOf(b) ? a : b
}

/** For `request`, `tokens` is 1. */
interface CostTerm {
  kind: keyof Rates
  tokens: number
  rate: number
}

/** The terms of one call's cost: each kind of token, counted once, with its rate. */
export function costTerms(usage: Usage, rates: Rates): CostTerm[] {
  const fresh = usage.inputTokens - usage.cachedInputTokens - usage.cacheWriteTokens
  const long = rates.longWrite === undefined ? 0 : Math.min(usage.longWriteTokens ?? 0, usage.cacheWriteTokens)
  const reasoning = rates.reasoning === undefined ? 0 : Math.min(usage.reasoningTokens, usage.outputTokens)
  const counts: [keyof Rates, number][] = [
    ['input', Math.max(0, fresh)],
    ['cachedInput', usage.cachedInputTokens],
    ['cacheWrite', usage.cacheWriteTokens - long],
    ['longWrite', long],
    ['output', usage.outputTokens - reasoning],
    ['reasoning', reasoning],
    ['request', 1],
  ]
  return counts.flatMap(([kind, tokens]) => {
    const rate = rates[kind]
    return rate === undefined ? [] : { kind, tokens, rate }
  })
}

/** "$3/M" for tokens, and "$0.005" for a request. */
export function formatRate(kind: keyof Rates, rate: number): string {
  return kind === 'request' ? `$${exactUsd(Math.ceil(rate / 1e6))}` : `$${exactUsd(rate)}/M`
}

/** Exact, then rounded up once to a whole nano-dollar. */
export function costNano(usage: Usage, rates: Rates): number {
  let sum = 0n
  for (const { tokens, rate } of costTerms(usage, rates)) sum += BigInt(tokens) * BigInt(rate)
  return Number((sum + 999_999n) / 1_000_000n)
}

/** A sum of receipts. With basis `unknown`, `costNano` is only the known part. */
export interface Spend {
  calls: number
  inputTokens: number
  cachedInputTokens: number
  outputTokens: number
  costNano: number
  basis: Basis
}

export const NO_SPEND: Spend = {
  calls: 0,
  inputTokens: 0,
  cachedInputTokens: 0,
  outputTokens: 0,
  costNano: 0,
  basis: 'reported',
}

export function addSpend(a: Spend, b: Spend): Spend {
  return {
    calls: a.calls + b.calls,
    inputTokens: a.inputTokens + b.inputTokens,
    cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costNano: a.costNano + b.costNano,
    basis: weakest(a.basis, b.basis),
  }
}

/** What a remote agent says of its own cost. It is the other side's claim, and no part of any total of ours. */
export interface Claims {
  tasks: number
  unreported: number
  spend: Spend
}

export function addClaim(claims: Claims | undefined, spend: Spend | null): Claims {
  const { tasks = 0, unreported = 0, spend: before = NO_SPEND } = claims ?? {}
  return { tasks: tasks + 1, unreported: unreported + Number(!spend), spend: addSpend(before, spend ?? NO_SPEND) }
}

export function formatClaims({ tasks, unreported, spend }: Claims): string {
  if (unreported === tasks) return 'not reported'
  return `claims ${formatCost(spend)}${unreported > 0 ? ' + not reported' : ''}`
}

/** The one way that a cost is shown, so that an estimate is always marked and unknown is never zero. */
export function formatCost({ costNano, basis }: Pick<Spend, 'costNano' | 'basis'>): string {
  if (basis === 'unknown') return costNano === 0 ? 'unknown' : `${formatUsd(costNano)} + unknown`
  return `${basis === 'estimated' ? '≈' : ''}${formatUsd(costNano)}`
}
