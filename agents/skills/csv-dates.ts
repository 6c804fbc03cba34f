/** Dates as people write them, read into ISO 8601. A cell may read one way day first and another month first. */

interface DateReadings {
  dayFirst?: string
  monthFirst?: string
}

const MAX_CELL_LENGTH = 60
const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const TIME = /(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(\.\d+)?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC|[-+]\d\d:?\d\d)?$/i
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i
const YEAR_FIRST = /^(\d{4})([-/.])(\d{1,2})\2(\d{1,2})$/
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/
const DAY_THEN_NAME = /^(?<day>\d{1,2})(?:st|nd|rd|th|\.)?[- /]?(?<month>[a-z]{3,9})\.?,?[- /]?(?<year>\d{4}|\d\d)$/i
const NAME_THEN_DAY = /^(?<month>[a-z]{3,9})\.?[- ](?<day>\d{1,2})(?:st|nd|rd|th)?,?[- ](?<year>\d{4}|\d\d)$/i

/** Undefined where the cell is no date either way. `20240131` counts only where a date is expected. */
export function readDate(cell: string, isExpected = false): DateReadings | undefined {
  if (cell.length < 6 || cell.length > MAX_CELL_LENGTH) return undefined
  const text = cell.replace(/\s+/g, ' ').replace(WEEKDAY, '')
  const time = TIME.exec(text)
  const clock = time ? clockOf(time) : ''
  const day = time ? text.slice(0, time.index) : text
  const [dayFirst, monthFirst] = readDay(isExpected ? day.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3') : day)
  if (clock === undefined || !(dayFirst || monthFirst)) return undefined
  return { dayFirst: dayFirst && dayFirst + clock, monthFirst: monthFirst && monthFirst + clock }
}

function readDay(text: string): (string | undefined)[] {
  const both = (date: string | undefined) => [date, date]
  const yearFirst = YEAR_FIRST.exec(text)
  if (yearFirst) return both(isoDate(yearFirst[1], yearFirst[3], yearFirst[4]))
  const [, first, separator, second, year] = YEAR_LAST.exec(text) ?? []
  if (separator === '.') {
    // 1.2.10 is a version. Those who write dates with dots put the day first.
    if (year?.length === 2 && text.length < 8) return []
    const dayFirst = isoDate(year, second, first)
    return dayFirst ? both(dayFirst) : []
  }
  if (separator) return [isoDate(year, second, first), isoDate(year, first, second)]
  const named = (DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text))?.groups
  const name = named?.month?.toLowerCase()
  return named && name
    ? both(isoDate(named.year, MONTHS.findIndex((month) => month.startsWith(name)) + 1, named.day))
    : []
}

function isoDate(yearText = '', monthText: string | number = '', dayText = ''): string | undefined {
  const [written, month, day] = [Number(yearText), Number(monthText), Number(dayText)]
  const year = yearText.length === 4 ? written : written + (written < 69 ? 2000 : 1900)
  const lastDay = day > 28 ? new Date(Date.UTC(year, month, 0)).getUTCDate() : 28
  if (year < 1000 || month < 1 || month > 12 || day < 1 || day > lastDay) return undefined
  return `${year}-${twoDigits(month)}-${twoDigits(day)}`
}

/** Empty for a bare midnight, which spreadsheets add to plain dates. */
function clockOf([, hours, minutes, seconds = '00', fraction = '', half, zone = '']: RegExpExecArray):
  | string
  | undefined {
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours)
  if (hour > 23 || Number(minutes) > 59) return undefined
  const offset = zone
    .toUpperCase()
    .replace('UTC', 'Z')
    .replace(/(\d\d)(\d\d)/, '$1:$2')
  const clock = ` ${twoDigits(hour)}:${minutes}:${seconds}${fraction}${offset}`
  return /^ 00:00:00(\.0+)?Z?$/.test(clock) ? '' : clock
}

function twoDigits(value: number): string {
  return String(value).padStart(2, '0')
}
