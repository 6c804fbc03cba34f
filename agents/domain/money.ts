/** Money is a whole number of nano-dollars. A number holds these exactly up to $9 million. */

export const MAX_USD = 1_000_000
const NANO_DIGITS = 9
const FORMATS: Intl.NumberFormat[] = []

/** Reads "1.25", "$1.25" or ".5" digit by digit. Undefined for anything else, for finer than a nano, or past the limit. */
export function parseUsd(text: string): number | undefined {
  const match = /^\$?(?=\.?\d)(\d*)(?:\.(\d{0,9}))?$/.exec(text.trim())
  if (!match) return undefined
  const nano = Number(`${match[1]}${(match[2] ?? '').padEnd(NANO_DIGITS, '0')}`)
  return nano <= MAX_USD * 1e9 ? nano : undefined
}

/** For dollars that arrive as a number, as in a team file. */
export function usdToNano(usd: number): number {
  return Math.round(usd * 1e9)
}

/** The exact decimal, without trailing zeros: "0.01245". */
export function exactUsd(nano: number): string {
  const digits = String(Math.abs(nano)).padStart(NANO_DIGITS + 1, '0')
  const fraction = digits.slice(-NANO_DIGITS).replace(/0+$/, '')
  return `${nano < 0 ? '-' : ''}${digits.slice(0, -NANO_DIGITS)}${fraction && `.${fraction}`}`
}

/** For display: cents from a dollar up, four places below, and never $0.00 for an amount above zero. */
export function formatUsd(nano: number): string {
  const size = Math.abs(nano)
  const places = size === 0 || size >= 1e9 ? 2 : Math.min(NANO_DIGITS, Math.max(4, 11 - String(size).length))
  // Making a format costs a hundred times as much as using one.
  FORMATS[places] ??= new Intl.NumberFormat('en-US', { minimumFractionDigits: 2, maximumFractionDigits: places })
  return `${nano < 0 ? '-' : ''}$${FORMATS[places].format(size / 1e9)}`
}
