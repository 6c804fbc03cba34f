import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { PROVIDER_FIGURE } from '../../agents/domain/cost.ts'
import { cliFor } from '../support/cli.ts'
import { asks, openDesk } from '../support/desk.ts'

const office = (more = {}) =>
  openDesk({
    agents: { boss: { connections: ['clerk'] }, clerk: { fee: 0.02, wallet: { owner: 'site' } } },
    scripts: { boss: asks('clerk') },
    ...more,
  })

test('a run’s lines equal its tasks, and a receipt leads to its envelope, prompt and reply', async () => {
  const desk = await office()
  const { books, wire } = desk.workbench
  expect(books.reports.typical('test-team')).toBeNull()
  const { runId, root, tasksOf } = await desk.run('Count the stamps')
  const { lines } = books.reports.lines.page({ filter: { run: runId }, by: 'agent', limit: 9 })
  for (const task of [root, ...tasksOf('clerk')]) {
    const line = lines.find(({ key }) => key === task.agent)
    expect(line).toMatchObject({ spend: task.own, withDelegates: { costNano: task.total.costNano } })
  }
  expect(books.reports.typical('test-team')).toMatchObject({ runs: 1, median: { costNano: root.total.costNano } })
  const [{ id }] = books.reports.entries.receipts({ agent: 'clerk' }, 1)
  const { request, reply, envelopeSeq } = books.receipt(id)
  for (const text of [request, wire.body(envelopeSeq)]) expect(text).toContain('Job 1')
  expect(reply).toContain('clerk is done')
  expect(books.verify()).toEqual([])
})

test('a CSV has no formula of anyone’s, and a correction downwards is still a number', async () => {
  const desk = await office({ model: { id: '@model' } })
  const { runId } = await desk.run('=1+1;=2+2')
  desk.team.models.test.price = 'free'
  desk.save()
  const { books } = desk.workbench
  await books.reprice(desk.load(), runId)
  const csv = async (of) => (await Array.fromAsync(books.export({ filter: {}, by: 'run', format: 'csv', of }))).join('')
  expect(await csv('lines')).toContain(`,"'=1+1;=2+2",`)
  const correction = parse(await csv('entries'), { columns: true }).at(-1)
  expect(correction).toMatchObject({ model: "'@model", costUsd: expect.stringMatching(/^-0\.\d+$/) })
  expect(books.receipt(Number(correction.id))).toMatchObject({
    corrections: [{ id: Number(correction.corrects) }],
    request: expect.any(String),
  })
  expect(books.verify()).toEqual([])
})

test('a cost that the provider gave is not repriced', async () => {
  const desk = await openDesk({ agents: { a: {} } })
  const { runId } = await desk.run()
  const { store } = desk.workbench
  store.sql('drop trigger entries_never_change').run()
  store.sql('update entries set price_source = ?').run(PROVIDER_FIGURE)
  desk.team.models.test.price = 'free'
  desk.save()
  expect(await desk.workbench.books.reprice(desk.load(), runId)).toBe(0)
  expect(desk.workbench.books.verify()).toEqual([])
})

test('the command shows each view, and fails on books that were tampered with', async () => {
  const desk = await office()
  await desk.run()
  const ledger = (...args) => cliFor(desk)('ledger', desk.path, ...args)
  const [table, debts, whatIf, badDay] = await Promise.all([
    ledger(),
    ledger('--debts', '--json'),
    ledger('--what-if', 'test', '--json'),
    ledger('--from', '31/01/2027'),
  ])
  expect(table.stdout).toMatch(/With delegates +Fees paid +Fees earned\nboss/)
  expect(debts.json()).toEqual([{ from: 'me', to: 'site', amountUsd: '0.02' }])
  expect(whatIf.json().estimateUsd).toBe(whatIf.json().costUsd)
  expect(badDay.stderr).toContain('is not a day')
  desk.workbench.store.sql(`update balances set spent_nano = 0 where account = 'folder'`).run()
  expect(await ledger('--verify')).toMatchObject({ status: 1, stdout: expect.stringContaining('balance of folder') })
})

test('moving budget names the run that waits for it, and marks the wallet that is nearly spent', async () => {
  const desk = await openDesk({ agents: { poor: { wallet: { budget: 0 } }, rich: {} } })
  await desk.run('Go', { agent: 'rich' })
  const { runId } = await desk.run('Go', { agent: 'poor' })
  const move = (desk.wallet('rich').leftNano / 1e9).toFixed(9)
  const { stdout } = await cliFor(desk)('wallet', desk.path, 'rich', '--move', move, '--to', 'poor')
  expect(stdout).toContain(`switchboard resume ${runId}`)
  expect(stdout).toContain('The wallet of rich has used 80%')
  expect(desk.workbench.books.verify()).toEqual([])
})
