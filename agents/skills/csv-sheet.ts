import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { CsvError, type Options, parse } from 'csv-parse/sync'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { readNumber } from './csv-numbers.ts'
import { nameKey, type SqlUsage } from './sql-usage.ts'

/** The table in a CSV file, as text: no title, empty, repeated-header or totals rows. */
export interface Sheet {
  delimiter: string
  header: string[]
  rows: string[][]
  /** A refusal that names the file and the line of a row, or of the header. */
  fault(row: string[], message: string): Refusal
}

const MAX_CSV_BYTES = 100_000_000
const DELIMITERS = [',', ';', '\t', '|']
const HEADER_WITHIN_ROWS = 50
const TOTALS = /^(grand |sub-? ?)?totals?:?$/i
const NOTE = /^(# |(notes?|source):|(page|generated|exported|printed|end of) )/i
const OPTIONS: Options = { bom: true, relax_column_count: true, relax_quotes: true, ltrim: true }

export function readSheet(path: string, usage: SqlUsage): Sheet {
  const name = basename(path)
  const text = readText(path)
  const { delimiter, headerIndex } = findHeader(text, usage)
  const options = { ...OPTIONS, delimiter, record_delimiter: ['\r\n', '\n', '\r'] }
  const records = parseRecords(text, options, name).map((record) => record.map((cell) => cell.trim()))
  const fault = (row: string[], message: string) => {
    // Counting lines slows the parser, so it is done only for a message.
    let line = 1
    for (const record of parse(text, { ...options, to: records.indexOf(row) + 1 }).slice(0, -1)) {
      line += record.join().split(/\r\n|\r|\n/).length
    }
    return new Refusal('skill-failed', `${name}, line ${line}: ${message}`)
  }
  const header = records[headerIndex]
  if (!header || filled(header) === 0) {
    throw new Refusal('skill-failed', `${name} is empty. Its first row must name the columns.`)
  }
  const rows = records.slice(headerIndex + 1).filter((row) => filled(row) > 0 && !isRepeatedHeader(row, header))
  while (rows.length > 1 && isFooter(rows, header)) rows.pop()
  const long = rows.find((row) => row.length > header.length && row.slice(header.length).some(Boolean))
  if (long) {
    const fix = `Put any value that has "${delimiter}" in double quotes.`
    throw fault(long, `this row has ${long.length} values, but the header has ${header.length}. ${fix}`)
  }
  return { delimiter, header, rows: rows.filter((row) => !isTotals(row, header)), fault }
}

function readText(path: string): Buffer {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) throw new Error('it is not a plain file')
    if (stats.size > MAX_CSV_BYTES) throw new Error(`it is over the limit of ${MAX_CSV_BYTES / 1e6} MB`)
    return readFileSync(path)
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(cause)
    throw new Refusal('skill-failed', `Cannot read ${path}: ${reason}. Check the skill's "tables".`, { cause })
  }
}

function parseRecords(text: Buffer, options: Options, name: string): string[][] {
  try {
    return parse(text, options)
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    const fix = 'Close it, and double any quote inside a value.'
    throw new Refusal('skill-failed', `${name}, row ${Number(error.records) + 1}: a double quote is not closed. ${fix}`)
  }
}

/**
 * The separator and row that give the most names that the SQL uses; failing that, the first full row under the
 * separator that gives the most even table. csv-parse's `delimiter_auto` throws on text that is not ASCII.
 */
function findHeader(text: Buffer, usage: SqlUsage): { delimiter: string; headerIndex: number } {
  const start = text.subarray(0, 256_000)
  const candidates = DELIMITERS.map((delimiter) => {
    const records = parse(start, { ...OPTIONS, delimiter, to: HEADER_WITHIN_ROWS, skip_records_with_error: true })
    const widths = records.map(filled).filter(Boolean)
    const width = widths.toSorted((a, b) => a - b)[Math.floor(widths.length * 0.75)] ?? 0
    const isFull = (record: string[]) => filled(record) > width / 2
    const known = records.map((record) =>
      isFull(record) ? new Set(record.map(nameKey).filter((key) => usage.names.has(key))).size : -1,
    )
    // Words such as "by" or "Total" turn up in titles and data too, so one match counts only where the SQL must find a name.
    const best = Math.max(...known)
    const headerIndex = best > Number(usage.selectsAll) ? known.indexOf(best) : records.findIndex(isFull)
    const columns = records[headerIndex]?.length ?? 0
    const even = columns > 1 ? records.filter((record) => record.length === columns).length : 0
    return { delimiter, headerIndex, known: known[headerIndex] ?? 0, even, columns }
  })
  return candidates.reduce((a, b) => ((b.known - a.known || b.even - a.even || b.columns - a.columns) > 0 ? b : a))
}

function filled(record: string[]): number {
  return record.reduce((count, cell) => count + Number(cell.trim() !== ''), 0)
}

function isRepeatedHeader(row: string[], header: string[]): boolean {
  return header.length > 1 && header.every((cell, index) => cell === row[index])
}

function isTotals(row: string[], header: string[]): boolean {
  const [label = '', ...figures] = row.filter(Boolean)
  return TOTALS.test(label) && figures.length + 1 < filled(header) && figures.every((cell) => /\d/.test(cell))
}

/** A note under the table, such as "Exported on 3 May", or a total that has no blank cell to give it away. */
function isFooter(rows: string[][], header: string[]): boolean {
  const last = rows.at(-1) ?? []
  const [label = ''] = last
  if (filled(last) === 1)
    return filled(header) > 1 && (NOTE.test(label) || (last.length === 1 && /\s\S+\s/.test(label)))
  return TOTALS.test(label) && last.some((_, column) => addsUp(rows, column))
}

/** Whether the last row holds the sum of those above it, and so is no customer called Total. */
function addsUp(rows: string[][], column: number): boolean {
  const readings = rows.map((row) => readNumber(row[column] ?? ''))
  const total = readings.pop()
  return (['point', 'comma'] as const).some((way) => {
    const sum = readings.reduce((above, reading) => above + (reading?.[way] ?? 0), 0)
    return Math.abs(sum - (total?.[way] ?? Number.NaN)) < 0.05
  })
}
