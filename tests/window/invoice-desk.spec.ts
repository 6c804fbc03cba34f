import { spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { outDir, root } from '../../scripts/out-dir.js'
import { expect, test } from './fixtures.ts'
import { answer, button, ledger, ledgerCells, showTab, taskRows, tree } from './run-steps.ts'

const approvals = (page) => page.getByRole('form', { name: 'Drafter needs your approval' })

test('on a first start the invoice desk chases invoices, a person judges each reminder, and fees move', async ({
  app,
}) => {
  let page = await app.open()
  await button(page, 'chase overdue invoices').click()
  await expect(approvals(page)).toHaveCount(3)
  await expect(answer(page)).toBeHidden()

  page = await app.restart()
  await showTab(page, 'History')
  await button(page, 'Inbox 3').click()
  await button(page, 'Open run').click()
  await expect(page.getByRole('dialog')).toBeHidden()

  // The next card slides under the pointer, and must not take the second click.
  await button(approvals(page).filter({ hasText: 'Tidewater Freight' }), 'Approve').dblclick({ delay: 100 })
  await expect(taskRows(page, 'Completed', 'Drafter')).toHaveCount(1)
  await expect(approvals(page)).toHaveCount(2)

  await button(approvals(page).first(), 'Edit').click()
  await page.getByLabel('Edited output').fill('Dear bakers, please pay **this week**.')
  await button(page, 'Approve edit').click()
  await expect(approvals(page)).toHaveCount(1)

  await button(page, 'Refuse…').click()
  await page.getByLabel('Reason').fill('They paid by cheque')
  await page.getByLabel('Reason').press('Enter')

  await expect(taskRows(page, 'Completed', 'Manager')).toBeVisible()
  await expect(tree(page)).toContainText('They paid by cheque')
  await expect(answer(page)).toContainText('$7,091.05')
  await expect(answer(page)).toContainText('Dear bakers, please pay this week.')
  await expect(answer(page)).not.toContainText('$975.10')

  // A refused reminder earns no fee, and fees are no part of the cost.
  const noCalls = ['me', '0', '–', '–', '–', '$0.00']
  await expect(ledgerCells(page, 'Manager')).toHaveText([...noCalls, '$0.02', '–', /\$9\.98 left/])
  await expect(ledgerCells(page, 'Books')).toHaveText([...noCalls, '$0.02', '$0.02', /\$9\.98 left/])
  await expect(ledgerCells(page, 'Drafter')).toHaveText([...noCalls, '–', '$0.02', /\$10\.00 left/])

  await button(ledger(page), 'Agent').click()
  await expect(ledger(page).getByRole('rowheader')).toHaveText(['Analyst', 'Books', 'Drafter', 'Manager', 'Total'])
})

test('approving all keeps an edit that was begun', async ({ app }) => {
  const page = await app.open()
  await button(page, 'chase overdue invoices').click()
  await expect(approvals(page)).toHaveCount(3)
  await button(approvals(page).last(), 'Edit').click()
  await page.getByLabel('Edited output').fill('A gentler word for Copperleaf')
  await button(page, 'Approve all').click()

  await expect(taskRows(page, 'Completed', 'Manager')).toBeVisible()
  await expect(taskRows(page, 'Completed', 'Drafter')).toHaveCount(3)
  await expect(answer(page)).toContainText('Harbor Lane Bakery')
  await expect(answer(page)).toContainText('A gentler word for Copperleaf')
})

test('a run from the command line appears in the window, and is answered there', async ({ app }) => {
  cpSync(join(root, 'resources', 'teams', 'invoice-desk'), join(app.dataDir, 'desk'), { recursive: true })
  const team = join(app.dataDir, 'desk', 'team.yaml')
  const page = await app.open({ team })
  await expect(button(page, 'aged debt')).toBeVisible()
  const args = [join(outDir, 'main', 'cli.js'), 'run', team, 'chase overdue invoices', '--data', app.dataDir]
  expect(spawnSync(process.execPath, args).status).toBe(3)

  await button(page, 'Approve all').click()
  await expect(answer(page)).toContainText('Copperleaf Studio')
})
