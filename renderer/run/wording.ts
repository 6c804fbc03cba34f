export function formatCount(count: number): string {
  return count.toLocaleString('en-US')
}

/** "1 call", "2 calls". */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** The time of day, with the date unless that is today. */
export function formatWhen(at: number): string {
  const date = new Date(at)
  const today = date.toDateString() === new Date().toDateString()
  return date.toLocaleString(undefined, { timeStyle: 'short', dateStyle: today ? undefined : 'medium' })
}
