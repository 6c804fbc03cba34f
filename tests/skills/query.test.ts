import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readNumber } from '../../agents/skills/csv-numbers.ts'
import { runQuery } from '../../agents/skills/run-query.ts'
import { folderWith } from '../teams/team-folder.ts'

const query = (csv, sql, input = {}) =>
  runQuery({ kind: 'query', tables: { t: join(folderWith({ 't.csv': csv }), 't.csv') }, sql, input })
const rows = (...args) => query(...args)[1].data.rows
const column = (cells, sql = 'select v from t', input = {}) =>
  rows(`k;v\n${cells.map((cell) => `x;${cell}`).join('\n')}`, sql, input).map(({ v }) => v)

describe('a CSV file as people save it', () => {
  const CLEAN = 'name,due_date,amount\nZoë,2024-03-25,1234.50\nBo,2024-04-02,-7.00\n'
  test.each([
    ['clean', CLEAN],
    ['with a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['as UTF-16 with tabs', Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le')],
    ['in German style', 'sep=;\nName;Due Date;Amount\nZoë;25.03.2024;1.234,50 €\nBo;02.04.2024;-7,00 €\n'],
    ['in US style', 'NAME, DueDate , Amount\nZoë, 3/25/24, "$1,234.50"\nBo, 4/2/24 12:00 AM, ($7.00)\n'],
    ['with month names', 'name|due-date|amount\nZoë|25-Mar-24|1 234.5\nBo|April 2nd, 2024|−7\n'],
    ['as a report', `Open items,,\n"Printed 3 May, 2024"\n,,\n${CLEAN}\n,,\nTotal,,1227.50\nPage 1 of 1\n`],
    ['joined from two', CLEAN.replace('Bo', 'name,due_date,amount\nBo')],
  ])('%s', (_, csv) => {
    const expected = [
      { name: 'Zoë', due_date: '2024-03-25', amount: 1234.5 },
      { name: 'Bo', due_date: '2024-04-02', amount: -7 },
    ]
    expect(rows(csv, 'select name, due_date, amount from t')).toEqual(expected)
    expect(rows(csv, 'select * from t')).toEqual(expected)
  })

  test.each([
    [['007', '12']],
    [['12345678901234567890', '1']],
    [['+4712345678']],
    [['1E5', '2']],
    [['1.2.10', '1.10.2']],
    [['101', '102', '102B']],
    [['NA', 'None']],
  ])('%j stays text', (cells) => {
    expect(column(cells)).toEqual(cells)
  })

  test('one clear value settles the rest, and blanks are null', () => {
    expect(column(['01/02/2024', '13/02/2024', ''])).toEqual(['2024-02-01', '2024-02-13', null])
    expect(column(['1.234', '5,5', 'n/a'])).toEqual([1234, 5.5, null])
    expect(rows('a,b\n01/02/2024,12/31/2024', 'select a from t')).toEqual([{ a: '2024-01-02' }])
  })

  test.each([
    [['', '01/02/2024'], 'v', /t\.csv, line 3: "01\/02\/2024".*2024-02-01 or 2024-01-02.*Write dates/],
    [['13/02/2024', '02/13/2024'], 'v', /line 3: .*another way/],
    [['1.234'], 'v', /line 2: "1.234".*1.234 or 1234.*Write numbers/],
    [['"a\nb"', '5'], 'sum(v)', /line 2: .*not a number/],
    [['5', '', 'about 6'], 'sum(t.v)', /line 4: "about 6" in the column "v" is not a number/],
    [['$5', '$6', 'TBD'], 'sum(coalesce(v, 0))', /line 4: "TBD"/],
    [['$5', '€5'], 'sum(v)', /line 3: .*another currency/],
    [['2024-02-30'], "v <= date('now')", /line 2: .*not a date/],
    [['1;2'], 'v', /line 2: this row has 3 values/],
    [['"open', 'x'], 'v', /t\.csv, .* 2: a double quote is not closed/],
    [['1'], 'amount', /needs a column "amount"\. t\.csv, line 1: the columns are k, v\./],
  ])('%j is refused for %s', (cells, selected, message) => {
    expect(() => column(cells, `select k, ${selected} from t`)).toThrow(message)
  })

  test('a doubtful column that the query does not use stops nothing', () => {
    expect(rows('a,b\n1,01/02/2024', 'select a from t')).toEqual([{ a: 1 }])
  })

  test('a last row is dropped only when it is a total or a note', () => {
    const names = (csv) => rows(csv, 'select name from t').map(({ name }) => name)
    expect(names('name,amount\nA,1\nB,2\nTotal,3')).toEqual(['A', 'B'])
    expect(names('name,amount\nA,1\nB,2\nTotal,9')).toEqual(['A', 'B', 'Total'])
    expect(names('name,a,b\nA,1,2\nHarbor Lane Bakery,,')).toEqual(['A', 'Harbor Lane Bakery'])
    expect(names('Customer list\nname\nA')).toEqual(['A'])
  })

  test('a cast keeps a column as it was typed', () => {
    expect(column(['1.10', '1.2', 'beta'], 'select cast(v as text) as v from t')).toEqual(['1.10', '1.2', 'beta'])
  })

  test('text in another encoding is refused', () => {
    expect(() => rows(Buffer.from('a\nZoë', 'latin1'), 'select a from t')).toThrow(/line 2: .*CSV UTF-8/)
  })

  test('a heading can be named as it is written', () => {
    expect(rows('Due Date,Order\nx,y', 'SELECT * FROM t ORDER BY "Due Date"')).toEqual([
      { 'Due Date': 'x', order: 'y' },
    ])
  })

  test('any amount survives any common way of writing it', async () => {
    const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE', 'nl-NL', 'pt-BR')
    await fc.assert(
      fc.property(fc.integer(), locale, fc.constantFrom('decimal', 'currency'), (cents, where, style) => {
        const text = (cents / 100).toLocaleString(where, { style, currency: 'EUR', minimumFractionDigits: 2 })
        const { point, comma } = readNumber(text)
        expect([point, comma].filter((value) => value !== undefined)).toEqual([cents / 100])
      }),
      { seed: 1, numRuns: 1000 },
    )
  })
})

describe('SQL', () => {
  test('parameters are bound, and text compares without case', () => {
    const find = (v) => column(['Acme', '5', '05'], 'select v from t where v = :v', { v })
    expect([find('ACME'), find('5'), find('05'), find("x' or '1'='1")]).toEqual([['Acme'], ['5'], ['05'], []])
  })

  test('words from a message compare as numbers and dates', () => {
    const over = 'select sum(v) as v from t having sum(v) > :n'
    expect(column(['600.10', '600.20'], over, { n: '$1,000' })).toEqual([1200.3])
    expect(column(['2024-03-05'], 'select v from t where v = :d', { d: '5 March 2024' })).toEqual(['2024-03-05'])
    expect(() => column(['5'], 'select v from t where v > :n', { n: 'lots' })).toThrow(/"lots".*not a number/)
  })

  test.each([
    'delete from t',
    'with x as (select 1) delete from t returning v',
    'select 1; drop table t',
    "attach ':memory:' as other",
    '/* select */ pragma query_only = off',
  ])('%s is refused', (sql) => {
    expect(() => column(['1'], sql)).toThrow('one SELECT')
  })

  test('cells stay text in the table', () => {
    const [{ text }] = query('a_b\n"x|y\n![i](u) <b>"', 'select * from t')
    expect(text).toBe('| a_b |\n| --- |\n| x\\|y !\\[i\\](u) \\<b\\> |')
  })

  test('100,000 rows come back whole, with the text clipped; more are refused', () => {
    const csv = `id,due,amount\n${Array.from({ length: 1e5 }, (_, n) => `${n},3/25/2024,"$1,234.50"`).join('\n')}`
    const [{ text }, { data }] = query(csv, 'select * from t')
    expect(data.rows.at(-1)).toEqual({ id: 99_999, due: '2024-03-25', amount: 1234.5 })
    expect(text).toContain('first 100 of 100000 rows')
    const endless = 'with recursive n(v) as (select 1 union all select v + 1 from n) select v from n'
    expect(() => column(['1'], endless)).toThrow('over 100,000 rows')
  })
})
