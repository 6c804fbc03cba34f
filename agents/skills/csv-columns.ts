import { readDate } from './csv-dates.ts'
import { readNumber } from './csv-numbers.ts'
import type { Sheet } from './csv-sheet.ts'
import { nameKey, type SqlUsage, type Use } from './sql-usage.ts'

export interface Column {
  name: string
  type: 'INTEGER' | 'REAL' | 'TEXT'
  values: (string | number | null)[]
}

/** A kind of value that has two conventions of writing. Each cell is read by both, and the file decides. */
interface Kind {
  name: 'number' | 'date'
  read(cell: string, use: Use): [string | number | undefined, string | number | undefined] | undefined
  fix: string
}

const NO_VALUE = /^(|[-–—]|\p{Sc} ?-|#?n\/?a|null|none|nan)$/iu
const NUMBER: Kind = {
  name: 'number',
  read(cell) {
    const found = readNumber(cell)
    return found && [found.point, found.comma]
  },
  fix: 'Write numbers like 1234.50',
}
const DATE: Kind = {
  name: 'date',
  read(cell, use) {
    const found = readDate(cell, use === 'date')
    return found && [found.dayFirst, found.monthFirst]
  },
  fix: 'Write dates like 2024-12-31',
}

/** The columns that the SQL uses, typed, and named as it spells them. A fault in another column stops nothing. */
export function readColumns(sheet: Sheet, usage: SqlUsage): Column[] {
  const taken = new Set<string>()
  return sheet.header.flatMap((heading, index) => {
    const used = heading ? usage.names.get(nameKey(heading)) : undefined
    if (!used && (!usage.selectsAll || !(heading || sheet.rows.some((row) => row[index])))) return []
    let name = used?.spelling ?? columnName(heading, index)
    if (taken.has(name.toLowerCase())) {
      if (used) throw sheet.fault(sheet.header, `two columns are named "${heading}". Rename one.`)
      name = `${name}_${index + 1}`
    }
    taken.add(name.toLowerCase())
    return { name, ...readColumn(sheet, index, used?.use ?? 'plain') }
  })
}

/** "Due Date" is `due_date`. */
export function columnName(heading: string, index: number): string {
  const words = heading
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
  return words?.join('_') ?? `column_${index + 1}`
}

function readColumn(sheet: Sheet, index: number, use: Use): Omit<Column, 'name'> {
  const cells = sheet.rows.map((row) => row[index] ?? '')
  const fault = (row: number, message: string) =>
    sheet.fault(
      sheet.rows[row] ?? [],
      `"${cells[row]?.slice(0, 60)}" in the column "${sheet.header[index]}" ${message}.`,
    )
  const garbled = cells.findIndex((cell) => /[\0\uFFFD]/.test(cell))
  if (garbled >= 0) throw fault(garbled, 'is not UTF-8 text. Save the file as "CSV UTF-8"')

  for (const kind of use === 'date' ? [DATE] : use === 'number' ? [NUMBER] : [NUMBER, DATE]) {
    const isOdd = (cell: string) => !kind.read(cell, use) && !NO_VALUE.test(cell)
    if (use === 'plain' && cells.some(isOdd)) continue
    const readings = cells.map((cell) => kind.read(cell, use))
    const odd = readings.findIndex((reading, row) => !reading && !NO_VALUE.test(cells[row] ?? ''))
    const count = readings.filter(Boolean).length
    if (odd >= 0 && (use === kind.name || count > cells.filter(Boolean).length / 2)) {
      throw fault(odd, `is not a ${kind.name}. ${kind.fix}, or leave the cell empty`)
    }
    if (odd >= 0 || count === 0) continue

    const foreign = kind === NUMBER ? otherCurrency(cells) : -1
    if (foreign >= 0 && use === 'plain') continue
    if (foreign >= 0)
      throw fault(foreign, 'is in another currency than the rows above. Put the currency in its own column')
    const [notFirst = -1, notSecond = -1] = [0, 1].map((way) =>
      readings.findIndex((both) => both && both[way] === undefined),
    )
    if (notFirst >= 0 && notSecond >= 0) {
      const other = cells[Math.min(notFirst, notSecond)]
      throw fault(Math.max(notFirst, notSecond), `is written another way than "${other}" above it. ${kind.fix}`)
    }
    const unsure = readings.findIndex((both) => both && both[0] !== both[1])
    const way = notFirst >= 0 ? 1 : notSecond >= 0 || unsure < 0 ? 0 : wayOfFile(sheet, kind, cells[unsure] ?? '')
    if (way === undefined) throw fault(unsure, `could be ${readings[unsure]?.join(' or ')}. ${kind.fix}`)
    const values = readings.map((both) => both?.[way] ?? null)
    if (kind === DATE) return { type: 'TEXT', values }
    const isWhole =
      values.every((value) => Number.isInteger(value ?? 0)) && !cells.some((cell) => /[.,]\d\d?(?!\d)/.test(cell))
    return { type: isWhole ? 'INTEGER' : 'REAL', values }
  }
  return { type: 'TEXT', values: cells.map((cell) => cell.normalize('NFC').replaceAll('\r\n', '\n') || null) }
}

/** For a column that reads both ways: the convention that the rest of the file follows, if it shows just one. */
function wayOfFile({ rows, delimiter }: Sheet, kind: Kind, cell: string): number | undefined {
  const ways = new Set<number>()
  for (const row of rows) {
    for (const other of row) {
      const unfit = kind.read(other, 'plain')?.indexOf(undefined) ?? -1
      if (unfit >= 0) ways.add(1 - unfit)
    }
  }
  if (ways.size > 0) return ways.size === 1 ? [...ways][0] : undefined
  // Programs that separate values with commas write a decimal point. But no price has three decimals.
  return kind === NUMBER && delimiter === ',' && !(cell.includes('.') && readNumber(cell)?.currency) ? 0 : undefined
}

function otherCurrency(cells: string[]): number {
  let first: string | undefined
  return cells.findIndex((cell) => {
    const currency = /[^\d.-]/.test(cell) ? readNumber(cell)?.currency : undefined
    first ??= currency
    return currency !== undefined && currency !== first
  })
}
