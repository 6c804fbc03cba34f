import { readDate } from './csv-dates.ts'
import { readNumber } from './csv-numbers.ts'
import type { Sheet } from './csv-sheet.ts'
import { nameKey, type SqlUsage, type Use } from './sql-usage.ts'

export interface Column {
  name: string
  /** For SQLite, which stores a DATE TEXT as text. */
  type: 'INTEGER' | 'REAL' | 'DATE TEXT' | 'TEXT'
  values: (string | number | null)[]
  /** Undefined where only `*` selects it. */
  use?: Use
}

type Readings = [string | number | undefined, string | number | undefined] | undefined

/** A kind of value that has two conventions of writing. Each cell is read by both, and the file decides. */
interface Kind {
  name: 'number' | 'date'
  read(cell: string, use?: Use): Readings
  fix: string
}

interface Cells {
  sheet: Sheet
  cells: string[]
  use?: Use
  fault(row: number, message: string): Error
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
    const cells = sheet.rows.map((row) => row[index] ?? '')
    const fault = (row: number, message: string) =>
      sheet.fault(
        sheet.rows[row] ?? [],
        `${JSON.stringify(cells[row]?.slice(0, 60))} in the column "${heading}" ${message}.`,
      )
    return { name, use: used?.use, ...typed({ sheet, cells, use: used?.use, fault }) }
  })
}

/** "Due Date" and "DueDate" are `due_date`. */
export function columnName(heading: string, index: number): string {
  const spaced = heading.normalize('NFC').replace(/(?<=\p{Ll}{2})(?=\p{Lu})/gu, ' ')
  return (
    spaced
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join('_') ?? `column_${index + 1}`
  )
}

function typed(column: Cells): Pick<Column, 'type' | 'values'> {
  const { cells, use, fault } = column
  const garbled = cells.findIndex((cell) => /[\0\uFFFD]/.test(cell))
  if (garbled >= 0) throw fault(garbled, 'is not UTF-8 text. Save the file as "CSV UTF-8"')
  const numbers = use !== 'date' && use !== 'text' && readAs(NUMBER, column)
  if (numbers && hasOneCurrency(column)) {
    const isWhole =
      numbers.every((value) => Number.isInteger(value ?? 0)) && !cells.some((cell) => /[.,]\d\d?(?!\d)/.test(cell))
    return { type: isWhole ? 'INTEGER' : 'REAL', values: numbers }
  }
  const dates = use !== 'text' && readAs(DATE, column)
  if (dates) return { type: 'DATE TEXT', values: dates }
  const plain = (cell: string) => cell.normalize('NFC').replaceAll('\r\n', '\n').replaceAll('\u00a0', ' ')
  return { type: 'TEXT', values: cells.map((cell) => plain(cell) || null) }
}

/** Undefined where the column is not of this kind. Refuses a stray value that would make the SQL quietly wrong. */
function readAs(kind: Kind, column: Cells): Column['values'] | undefined {
  const { cells, use, fault } = column
  const filled = cells.filter((cell) => !NO_VALUE.test(cell))
  const readings: Readings[] = []
  let strays = 0
  for (const cell of cells) {
    const both = kind.read(cell, use)
    readings.push(both)
    if (!both && !NO_VALUE.test(cell) && ++strays >= filled.length / 2) break
  }
  if (strays > 0) {
    // Whole numbers mixed with other text are most often codes, such as 101, 102, 102B.
    const isCodes = use === 'named' && !cells.some((cell, row) => readings[row] && /\D/.test(cell))
    if (use !== kind.name && (!use || isCodes || strays >= filled.length / 2)) return undefined
    const stray = readings.findIndex((both, row) => !both && !NO_VALUE.test(cells[row] ?? ''))
    throw fault(stray, `is not a ${kind.name}. ${kind.fix}, or leave the cell empty`)
  }
  if (filled.length === 0 && use !== kind.name) return undefined
  const way = wayOfColumn(kind, column, readings)
  return readings.map((both) => both?.[way] ?? null)
}

function wayOfColumn(kind: Kind, { sheet, cells, fault }: Cells, readings: Readings[]): number {
  const [notFirst = -1, notSecond = -1] = [0, 1].map((way) =>
    readings.findIndex((both) => both && both[way] === undefined),
  )
  if (notFirst >= 0 && notSecond >= 0) {
    const other = cells[Math.min(notFirst, notSecond)]
    throw fault(Math.max(notFirst, notSecond), `is written another way than "${other}" above it. ${kind.fix}`)
  }
  if (notFirst >= 0) return 1
  const unsure = readings.findIndex((both) => both && both[0] !== both[1])
  const way = notSecond >= 0 || unsure < 0 ? 0 : wayOfFile(sheet, kind, cells[unsure] ?? '')
  if (way === undefined) throw fault(unsure, `could be ${readings[unsure]?.join(' or ')}. ${kind.fix}`)
  return way
}

/** For a column that reads both ways: the convention that the rest of the file follows, if it shows just one. */
function wayOfFile({ rows, delimiter }: Sheet, kind: Kind, cell: string): number | undefined {
  const ways = new Set<number>()
  for (const row of rows) {
    for (const other of row) {
      const unfit = kind.read(other)?.indexOf(undefined) ?? -1
      if (unfit >= 0) ways.add(1 - unfit)
    }
  }
  if (ways.size > 0) return ways.size === 1 ? [...ways][0] : undefined
  // Programs that separate values with commas write a decimal point. But few prices have three decimals.
  return kind === NUMBER && delimiter === ',' && !(cell.includes('.') && readNumber(cell)?.currency) ? 0 : undefined
}

function hasOneCurrency({ cells, use, fault }: Cells): boolean {
  let first: string | undefined
  const other = cells.findIndex((cell) => {
    const currency = /[^\d.-]/.test(cell) ? readNumber(cell)?.currency : undefined
    first ??= currency
    return currency !== undefined && currency !== first
  })
  if (other < 0 || !use) return other < 0
  throw fault(other, 'is in another currency than the rows above. Put the currency in its own column')
}
