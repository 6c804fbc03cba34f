import { formatClaims, formatCost } from './cost.ts'
import { formatUsd } from './money.ts'
import { type FiguresPair, type TaskPair, tokensOf } from './run-comparison.ts'
import type { WorkFigures } from './run-figures.ts'

export const MEASURES = ['Time', 'Tokens', 'Cost'] as const
export type Measure = (typeof MEASURES)[number]

export const REUSE_NOTE =
  'Reused work was done, and paid for, in the run that was forked. It is in none of the fork’s figures and is no saving, so no change is given for it.'

const count = (tokens: number) => tokens.toLocaleString('en-US')

/** A, B and the change between them, in the same words for the window and the command line. */
export function measureCells(
  { a, b, difference }: FiguresPair,
  measure: Measure,
  formatMs: (ms: number) => string,
): [a: string, b: string, change: string] {
  const sides = [figureText(a, measure, formatMs), figureText(b, measure, formatMs)] as const
  if (!difference) return [...sides, [a, b].some((side) => side?.reused === 'part') ? 'part reused' : 'reused']
  const amount = { Time: difference.workMs, Tokens: difference.tokens, Cost: difference.costNano }[measure]
  if (amount === null) return [...sides, 'unknown']
  const about = measure !== 'Time' && difference.basis === 'estimated' ? '≈' : ''
  if (amount === 0) return [...sides, `${about}same`]
  const format = { Time: formatMs, Tokens: count, Cost: formatUsd }[measure]
  return [...sides, `${about}${amount < 0 ? '−' : '+'}${format(Math.abs(amount))}`]
}

export function figureText(figures: WorkFigures | undefined, measure: Measure, formatMs: (ms: number) => string) {
  if (!figures) return '–'
  if (figures.reused === 'all') return 'reused'
  if (measure === 'Time') return formatMs(figures.workMs)
  if (measure === 'Cost') return figures.claims ? formatClaims(figures.claims) : formatCost(figures.spend)
  const tokens = tokensOf(figures)
  return tokens === null ? 'unknown' : `${figures.spend.basis === 'estimated' ? '≈' : ''}${count(tokens)}`
}

export function verdictOf({ a, b, changed }: TaskPair): string {
  if (!a || !b) return `only in ${a ? 'A' : 'B'}`
  const reusers = Object.entries({ A: a, B: b }).filter(([, task]) => task.figures.reused !== 'none')
  const reuse = reusers.map(([name, task]) => `${task.reused ? 'reused' : 'part reused'} in ${name}`)
  return [...(changed.length > 0 ? [`other ${changed.join(', ')}`] : []), ...reuse].join('; ') || 'same'
}
