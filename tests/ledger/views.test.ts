import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { addClaim, addSpend, costNano, NO_SPEND } from '../../agents/domain/cost.ts'
import { GROUPINGS, SORTS } from '../../agents/domain/ledger-views.ts'
import { usdToNano } from '../../agents/domain/money.ts'
import { exportLedger } from '../../agents/ledger/export.ts'
import { verify } from '../../agents/ledger/verify.ts'
import { filters, RATES, randomLedger } from './random-ledger.ts'

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0)
const isCost = ({ kind }) => kind === 'receipt' || kind === 'correction'
const usageOf = (row) => ({
  inputTokens: row.input_tokens,
  cachedInputTokens: row.cached_input_tokens,
  cacheWriteTokens: row.cache_write_tokens,
  outputTokens: row.output_tokens,
  reasoningTokens: 0,
})

/** The entries in a filter, with each fee a second time as its earner sees it. */
function sides(rows, { from = '', to = '9', ...keys }) {
  const corrected = new Set(rows.map((row) => row.corrects))
  return rows
    .filter(({ kind }) => kind !== 'top-up')
    .map((row) => ({
      ...row,
      team: row.team_id,
      run: row.run_id,
      asker: row.asked_by,
      model: row.model ?? '',
      stands: !corrected.has(row.id),
    }))
    .flatMap((row) =>
      row.kind === 'fee' ? [row, { ...row, kind: 'earning', agent: row.earner, owner: row.earner_owner }] : row,
    )
    .filter(
      (row) =>
        row.day >= from &&
        row.day <= to &&
        Object.entries(keys).every(([key, value]) => (value ?? row[key]) === row[key]),
    )
}

function naive(rows) {
  const of = (kind) => rows.filter((row) => row.kind === kind)
  const standing = rows.filter((row) => isCost(row) && row.stands)
  const spends = rows.filter(isCost).map((row) => ({
    ...(row.kind === 'receipt' ? { calls: 1, ...usageOf(row) } : NO_SPEND),
    costNano: row.amount_nano,
    basis: row.stands ? row.basis : 'reported',
  }))
  const saved = (row) => {
    const rates = JSON.parse(row.rates)
    return rates
      ? costNano({ ...usageOf(row), cachedInputTokens: 0, cacheWriteTokens: 0 }, rates) - costNano(usageOf(row), rates)
      : 0
  }
  return {
    spend: spends.reduce(addSpend, NO_SPEND),
    estimatedCalls: standing.filter(({ basis }) => basis === 'estimated').length,
    unknownCalls: standing.filter(({ basis }) => basis === 'unknown').length,
    feesPaidNano: sum(of('fee'), (row) => row.amount_nano),
    feesEarnedNano: sum(of('earning'), (row) => row.amount_nano),
    cacheSavedNano: sum(standing, saved),
    skillAnswers: of('skill').length,
    claims: of('claim').reduce((claims, row) => addClaim(claims, JSON.parse(row.raw_usage)), undefined),
  }
}

const costOf = (rows) => ({ costNano: naive(rows).spend.costNano, basis: naive(rows).spend.basis })

/** Some of the entries are in the rollups, and the last are not yet. */
async function forAnyFilter(numRuns, more, check) {
  const ledger = await randomLedger(7, 850)
  await fc.assert(
    fc.property(filters, more, (filter, extra) => void check(ledger, filter, extra)),
    { seed: 5, numRuns },
  )
  ledger.store.close()
}

test('every grouping equals a plain sum over the entries, under any filter', () =>
  forAnyFilter(150, fc.constantFrom(...GROUPINGS), ({ reports, rows }, filter, by) => {
    const { lines, total, count } = reports.lines.page({ filter, by, limit: 100 })
    const groups = Map.groupBy(sides(rows, filter), (row) => row[by])
    expect(total).toEqual(naive(sides(rows, filter)))
    expect(count).toBe(lines.length)
    expect(lines.map(({ key }) => key)).toEqual(expect.arrayContaining([...groups.keys()]))
    for (const { key, withDelegates, ...figures } of lines) {
      expect(figures).toEqual(naive(groups.get(key) ?? []))
      const under = (row) => row.agent === key || JSON.parse(row.lineage).includes(key)
      if (by === 'agent')
        expect(withDelegates).toEqual(costOf(sides(rows, { ...filter, agent: undefined }).filter(under)))
      else expect(groups.has(key)).toBe(true)
    }
  }))

test('pages follow one another in the order asked for', () => {
  const views = fc.record({
    by: fc.constantFrom('run', 'day'),
    sort: fc.record({ by: fc.constantFrom(...SORTS), descending: fc.boolean() }),
  })
  return forAnyFilter(60, views, ({ reports }, filter, view) => {
    const page = (offset, limit) => reports.lines.page({ filter, ...view, offset, limit }).lines
    const lines = page(0, 100)
    expect([...page(0, 3), ...page(3, 97)]).toEqual(lines)
    const values = lines.map(
      ({ key, spend, feesPaidNano: feesPaid, feesEarnedNano: feesEarned }) =>
        ({ key, ...spend, cost: spend.costNano, withDelegates: spend.costNano, feesPaid, feesEarned })[view.sort.by],
    )
    const rising = values.toSorted((a, b) => (a < b ? -1 : Number(a > b)))
    expect(values).toEqual(view.sort.descending ? rising.reverse() : rising)
  })
})

test('the chart, the receipts, the debts and the what-if follow from the entries', () =>
  forAnyFilter(60, fc.constantFrom('agent', 'caller', 'asker', 'model'), ({ reports, rows }, filter, by) => {
    const costs = sides(rows, filter).filter(isCost)
    const parts = reports.byDay(filter, by).flatMap(({ day, parts }) => parts.map((part) => ({ day, ...part })))
    expect(sum(parts, (part) => part.costNano)).toBe(costOf(costs).costNano)
    for (const { day, key, ...cost } of parts)
      expect(cost).toEqual(costOf(costs.filter((row) => row.day === day && row[by] === key)))

    const first = reports.entries.receipts(filter, 5)
    const listed = [...first, ...reports.entries.receipts(filter, 5000, first.at(-1)?.id)]
    expect(listed.map(({ id }) => id)).toEqual(costs.map(({ id }) => id).reverse())

    const feeIds = new Set(sides(rows, filter).map(({ id }) => id))
    const fees = rows.filter(({ kind, id }) => kind === 'fee' && feeIds.has(id))
    const paid = (from, to) => sum(fees, (fee) => (fee.owner === from && fee.earner_owner === to ? fee.amount_nano : 0))
    const owners = ['me', 'site', 'client']
    const debts = owners.flatMap((from) =>
      owners.map((to) => ({ from, to, amountNano: paid(from, to) - paid(to, from) })),
    )
    if (!filter.agent)
      expect(reports.debts(filter)).toEqual(
        debts.filter((debt) => debt.amountNano > 0).sort((a, b) => b.amountNano - a.amountNano),
      )

    const tiered = (tokens) => ({ ...RATES, input: tokens > 200_000 ? 2e9 : 1e9 })
    const estimate = (row) =>
      row.model === 'search' ? row.amount_nano : costNano(usageOf(row), tiered(row.input_tokens))
    expect(reports.whatIf(filter, tiered)).toMatchObject({
      actual: costOf(costs),
      estimateNano: sum(
        costs.filter(({ kind }) => kind === 'receipt'),
        estimate,
      ),
    })
  }))

test('every export adds up to the total on the screen', () => {
  const files = fc.record({
    by: fc.constantFrom(...GROUPINGS),
    format: fc.constantFrom('csv', 'json'),
    of: fc.constantFrom('lines', 'entries'),
  })
  return forAnyFilter(40, files, ({ reports }, filter, file) => {
    const text = [...exportLedger(reports, { filter, ...file })].join('')
    const records =
      file.format === 'json'
        ? JSON.parse(text)[file.of]
        : parse(text, { columns: true }).filter(({ row }) => row !== 'total')
    const { spend, claims, ...total } = reports.lines.total(filter)
    const figures = { ...spend, ...total, claimedNano: claims?.spend.costNano ?? 0 }
    for (const [name, value] of Object.entries(figures).filter(([name]) => name !== 'basis')) {
      const read = (record) =>
        name.endsWith('Nano') ? usdToNano(Number(record[name.replace('Nano', 'Usd')] ?? 0)) : Number(record[name] ?? 0)
      expect(sum(records, read), name).toBe(value)
    }
  })
})

test.each([
  [
    `update balances set spent_nano = spent_nano + 1 where account = 'folder' and day = '2027-01-15'`,
    /folder on 2027-01-15 has \$0.000000001 more spent/,
  ],
  [`delete from balances where account = 'wallet:one/a'`, /wallet:one\/a .* less added/],
  [`update sums_by_month set calls = calls + 1 where agent = 'a'`, /sums_by_month/],
  [`delete from sums_by_run where run = 'run-1'`, /sums_by_run.*run-1/],
  [`update entries set output_tokens = output_tokens + 1 where rates != 'null'`, /its tokens and rates come to/],
  [
    `insert into holds values (1, 'call', 'run-1', '', 'wallet:one/a', 'user', 5, '')`,
    /still held for a call of run run-1/,
  ],
])('verify catches: %s', async (tampering, finding) => {
  const { store, reports } = await randomLedger(3, 350)
  expect(verify(store, reports.entries)).toEqual([])
  store.sql('drop trigger entries_never_change').run()
  store.sql(tampering).run()
  expect(verify(store, reports.entries).join('\n')).toMatch(finding)
  store.close()
})
