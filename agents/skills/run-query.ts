import Database from 'better-sqlite3'
import type { Json, JsonObject, Part } from '../domain/a2a.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { sqlTokens } from '../domain/skill-match.ts'
import { columnName, readColumns } from './csv-columns.ts'
import { readSheet } from './csv-sheet.ts'
import { markdownTable } from './markdown-table.ts'
import { queryParameters } from './query-parameters.ts'
import { fileStamp, type QueryWork } from './skill-protocol.ts'
import { type SqlUsage, sqlUsage } from './sql-usage.ts'

const MAX_ROWS = 100_000
const MAX_RESULT_CHARACTERS = 16_000_000
const ONE_SELECT = 'A query must be one SELECT, which changes nothing.'

interface Loaded {
  stamp: string
  database: Database.Database
  /** For messages: which columns each file has. */
  contents: string[]
  ordersText: boolean
}

// A process serves one skill, so it keeps one database.
let loaded: Loaded | undefined

/** A Markdown table, and the data part `{ rows }`. */
export function runQuery({ tables, sql, input }: QueryWork): Part[] {
  const tokens = sqlTokens(sql)
  // SQLite applies some pragmas as it prepares them, so they must not get that far.
  if (!/^(select|with|values)$/i.test(tokens[0] ?? '')) throw new Refusal('skill-failed', ONE_SELECT)
  const usage = sqlUsage(sql)
  const stamp = JSON.stringify([sql, tables, Object.values(tables).map(fileStamp)])
  if (loaded?.stamp !== stamp) {
    loaded?.database.close()
    loaded = undefined
    loaded = { stamp, ...load(tables, usage) }
  }
  const statement = prepare(loaded, sql)
  const columns = statement.columns().map(({ name }) => name)
  const twice = columns.find((name, index) => columns.indexOf(name) !== index)
  if (twice) throw new Refusal('skill-failed', `The query gives two columns named "${twice}". Rename one with AS.`)
  const rows: JsonObject[] = []
  let characters = 0
  for (const values of statement
    .raw()
    .safeIntegers()
    .iterate(queryParameters(usage, input, loaded.ordersText))) {
    const row = Object.fromEntries(columns.map((name, index) => [name, jsonOf(values[index], name)]))
    characters += JSON.stringify(row).length
    if (rows.push(row) > MAX_ROWS || characters > MAX_RESULT_CHARACTERS) {
      const limit =
        rows.length > MAX_ROWS ? `${MAX_ROWS.toLocaleString('en-US')} rows` : `${MAX_RESULT_CHARACTERS / 1e6} MB`
      throw new Refusal('skill-failed', `The query's result is over ${limit}. Narrow it with WHERE, GROUP BY or LIMIT.`)
    }
  }
  return [{ text: markdownTable(columns, rows) }, { data: { rows } }]
}

function load(tables: QueryWork['tables'], usage: SqlUsage): Omit<Loaded, 'stamp'> {
  const database = new Database(':memory:')
  // A runaway sort then meets the process's memory limit instead of filling the disk.
  database.pragma('temp_store = memory')
  // SQLite's own know only A to Z.
  for (const [name, method] of [
    ['lower', 'toLowerCase'],
    ['upper', 'toUpperCase'],
  ] as const) {
    database.function(name, { deterministic: true }, (text) => (text === null ? null : String(text)[method]()))
  }
  // Lets a query stop on a row that it cannot judge, instead of leaving the row out.
  database.function('fail', (message) => {
    throw new Refusal('skill-failed', String(message).slice(0, 1000))
  })
  let ordersText = false
  const contents = Object.entries(tables).map(([table, path]) => {
    const sheet = readSheet(path, usage)
    const columns = readColumns(sheet, usage)
    ordersText ||= columns.some(({ type, use }) => type === 'TEXT' && use === 'compared')
    if (columns.length === 0) columns.push({ name: 'column_1', type: 'TEXT', values: [] })
    const definitions = columns.map(({ name, type }) => `${quoted(name)} ${type} COLLATE NOCASE`)
    database.exec(`CREATE TABLE ${quoted(table)} (${definitions})`)
    const insert = database.prepare(`INSERT INTO ${quoted(table)} VALUES (${columns.map(() => '?')})`)
    database.transaction(() => {
      for (const row of sheet.rows.keys()) insert.run(columns.map(({ values }) => values[row] ?? null))
    })()
    const names = sheet.header.slice(0, 60).map(columnName).join(', ')
    return sheet.fault(sheet.header, `the columns are ${names.slice(0, 1000)}.`).message
  })
  database.pragma('query_only = on')
  return { database, contents, ordersText }
}

function prepare({ database, contents }: Loaded, sql: string): Database.Statement<[object], unknown[]> {
  let statement: Database.Statement<[object], unknown[]>
  try {
    statement = database.prepare(sql)
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw new Refusal('skill-failed', ONE_SELECT, { cause: error })
    const [, column] = /^no such column: "?([^"]+)/.exec(error.message) ?? []
    const message = column
      ? `The query needs a column "${column}". ${contents.join(' ')} Rename the column in the file, or change the SQL.`
      : `The SQL is not valid: ${messageOf(error)}. Correct the skill's "sql" or "tables".`
    throw new Refusal('skill-failed', message)
  }
  if (!statement.readonly || !statement.reader) throw new Refusal('skill-failed', ONE_SELECT)
  return statement
}

function jsonOf(value: unknown, column: string): Json {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  // 15 digits, as SQLite itself prints them: 0.1 + 0.2 is 0.3.
  if (typeof value === 'number' && Number.isFinite(value)) return Number(value.toPrecision(15))
  if (typeof value === 'string' || value === null) return value
  throw new Refusal('skill-failed', `The column "${column}" holds a blob or an infinity. Cast it to text in the SQL.`)
}

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}
