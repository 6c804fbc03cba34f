/** Making a format takes far longer than using one. */
const COUNT = new Intl.NumberFormat('en-US')

export function formatCount(count: number): string {
  return COUNT.format(count)
}

/** "1 call", "2 calls". */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
}

const CLIP_CHARS = 10_000

/** The start of a text that may be a whole pasted document, which would take seconds to lay out. */
export function clip(text: string, chars = CLIP_CHARS): string {
  const more = text.length - chars
  return more > 0 ? `${text.slice(0, chars)}… (${countOf(more, 'more character')})` : text
}

/** The time of day, with the date unless that is today. */
export function formatWhen(at: number): string {
  const date = new Date(at)
  const today = date.toDateString() === new Date().toDateString()
  return date.toLocaleString(undefined, { timeStyle: 'short', dateStyle: today ? undefined : 'medium' })
}
