import type { SpendByDay } from '../../agents/domain/ledger-views.ts'

const DAY_MS = 86_400_000
const MOST_DAYS = 92
const FEWEST_DAYS = 7
const TICKS = { day: { day: 'numeric' }, month: { year: 'numeric' } } as const

/** The local day, as 2027-01-31. */
export function dayOf(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

export function formatDay(day: string): string {
  return new Date(day).toLocaleDateString(undefined, { dateStyle: 'medium', timeZone: 'UTC' })
}

export interface Stretch {
  label: string
  /** Short enough for an axis. */
  tick: string
  from: string
  to: string
  parts: SpendByDay[number]['parts']
}

/** Every day from the first to the last, empty ones too; or every month, where the days are too many to draw. */
export function stretchesOf(days: SpendByDay): { unit: 'day' | 'month'; stretches: Stretch[] } {
  const [first = 0, last = first] = [days[0], days.at(-1)].map((entry) => entry && Date.parse(entry.day))
  const unit = last - first < MOST_DAYS * DAY_MS ? 'day' : 'month'
  const partsByDay = new Map(days.map(({ day, parts }) => [day, parts]))
  const stretches: Stretch[] = []
  for (let at = Math.min(first, last - (FEWEST_DAYS - 1) * DAY_MS); at <= last; at += DAY_MS) {
    const day = new Date(at).toISOString().slice(0, 10)
    const parts = partsByDay.get(day) ?? []
    const open = stretches.at(-1)
    if (unit === 'month' && open?.from.startsWith(day.slice(0, 7))) {
      open.to = day
      open.parts.push(...parts)
    } else {
      const tick = new Date(at).toLocaleDateString(undefined, { ...TICKS[unit], month: 'short', timeZone: 'UTC' })
      stretches.push({ label: unit === 'day' ? formatDay(day) : tick, tick, from: day, to: day, parts: [...parts] })
    }
  }
  return { unit, stretches }
}
