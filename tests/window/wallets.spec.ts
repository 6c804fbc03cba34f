import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startCollector } from '../traces/collector.ts'
import { expectAccessible } from './accessible.ts'
import { expect } from './fixtures.ts'
import { answer, button, send, showTab, test } from './run-steps.ts'

test('budget is moved, raised and warned of, runs go on by themselves, and are traced', async ({ app, serve }) => {
  // $0.09 a call, and a little more than that is held.
  const server = await serve(() => ({ text: 'Paid for', usage: { prompt_tokens: 10, completion_tokens: 5998 } }))
  const agent = (wallet) => ({ model: 'm', maxOutputTokens: 6000, wallet })
  const agents = { writer: agent({ budget: 0 }), editor: agent({ budget: 1, owner: 'site' }) }
  const team = join(app.dataDir, 'team.yaml')
  const limits = { runCost: 0.11 }
  writeFileSync(team, JSON.stringify({ switchboard: 1, name: 'Desk', models: { m: server.model }, agents, limits }))
  const collector = await startCollector(({ headers }) => (headers['x-key'] === 'right' ? 200 : 401))
  const page = await app.open({ team })
  const dialog = page.getByRole('dialog')
  const node = page.locator('.react-flow__node[data-id="writer"]')
  const typical = page.getByRole('note', { name: 'Cost of the next run' })
  const tracedRuns = () =>
    new Set(collector.spans.map(({ attributes }) => attributes['switchboard.run.id']).filter(Boolean)).size
  await expect(typical).toHaveText('No typical cost yet Cap $0.11')

  await test.step('traces are turned on, once the collector takes the test span', async () => {
    await button(page, 'Export traces').click()
    await dialog.getByLabel('Collector’s address').fill(collector.url)
    await button(dialog, 'Send a test span').click()
    await expect(dialog.getByRole('alert')).toContainText('HTTP 401')
    await expectAccessible(page)
    await dialog.getByLabel('Headers').fill('X-Key: right')
    await button(dialog, 'Send a test span').click()
    await expect(dialog.getByRole('status')).toHaveText('The collector took the test span.')
    await button(dialog, 'Turn on').click()
    await expect(button(page, 'Traces on')).toBeVisible()
  })

  await test.step('one transfer from the funds card wakes both runs that wait', async () => {
    await send(page, 'first')
    await expect(button(page, 'Inbox 1')).toBeVisible()
    await button(page, 'New conversation').click()
    await send(page, 'second')
    await expect(button(page, 'Inbox 2')).toBeVisible()
    await expect(node.getByRole('img', { name: 'Nothing left' })).toBeVisible()
    await button(page, 'Move budget…').click()
    await dialog.getByLabel('Dollars to move').fill('2')
    await button(dialog, 'Move').click()
    await expect(dialog.getByRole('alert')).toContainText('has only $1 left')
    await expectAccessible(page)
    await dialog.getByLabel('Dollars to move').fill('0.2')
    await button(dialog, 'Move').click()
    await expect(answer(page)).toContainText('Paid for')
    await expect.poll(tracedRuns).toBe(2)
    await expect(button(page, 'Inbox')).toBeVisible()
  })

  await test.step('the wallet, the run and the month warn', async () => {
    await expect(node.getByRole('meter')).toHaveAttribute('aria-valuetext', /^Running low: 90% spent/)
    await expect(page.getByRole('button', { name: /^This run.*Running low: 81% spent/ })).toBeVisible()
    await expect(typical).toHaveText('Typical cost $0.09 (2 runs) Cap $0.11')
    await button(page, 'Month $0.18 of $50.00').click()
    await page.getByLabel('Monthly cap', { exact: false }).fill('0.22')
    await button(page, 'Save the cap').click()
    await expect(page.getByRole('button', { name: /^Month.*Running low: 81% spent/ })).toBeVisible()
    await page.getByRole('button', { name: /^Month/ }).click()
    await page.getByLabel('Monthly cap', { exact: false }).fill('50')
    await button(page, 'Save the cap').click()
  })

  await test.step('a budget that is raised in the inspector wakes the run', async () => {
    await send(page, 'third')
    await expect(button(page, 'Inbox 1')).toBeVisible()
    await node.click()
    await showTab(page, 'Agent')
    await page.getByLabel('Budget ($)').fill('1')
    await page.getByLabel('Budget ($)').press('Enter')
    await expect.poll(tracedRuns).toBe(3)
    await expect(node.getByRole('meter')).toHaveAttribute('aria-valuetext', '$0.27 of $1.20 spent this month')
    expect(server.requests).toHaveLength(3)
  })

  await test.step('the canvas is tinted by cost', async () => {
    await page.getByRole('button', { name: /tint/i }).click()
    await expect(node).toContainText('100% of cost')
    await expect(page.getByRole('note', { name: 'Cost tint' })).toContainText('Own cost')
    await expectAccessible(page)
  })
  collector.close()
})
