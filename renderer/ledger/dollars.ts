import { formatUsd, MAX_USD, parseUsd } from '../../agents/domain/money.ts'
import { Refusal } from '../../agents/domain/refusal.ts'

/** What the user typed as an amount, in nano-dollars. */
export function readDollars(text: string, leastNano: number): number {
  const nano = parseUsd(text)
  if (nano === undefined) {
    throw new Refusal('bad-input', `Give dollars in plain digits, such as 2.50, up to ${formatUsd(MAX_USD * 1e9)}.`)
  }
  if (nano < leastNano) {
    throw new Refusal('bad-input', leastNano === 1 ? 'Give more than zero.' : `Give at least ${formatUsd(leastNano)}.`)
  }
  return nano
}
