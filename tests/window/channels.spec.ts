import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './accessible.ts'
import { clickEdge, edgeLabel, inspector, node, saved } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import { answer, button, gate, taskRows, test } from './run-steps.ts'
import { teamFile } from './team-files.ts'

test('one prompt is run over each channel, and the bill moves', async ({ app, serve }) => {
  const held = gate()
  // $0.003 a call.
  const tokens = { input: 500, output: 100 }
  const server = await serve(({ system, prompt, tools, results }) => {
    if (prompt === 'Slowly') return { text: 'Thinking', until: held.until, tokens }
    if (system.includes('Keep the site')) {
      const mayAsk = tools.includes('request_input') && results.length === 0
      return mayAsk ? { calls: [['request_input', { question: 'Which Ada?' }]], tokens } : { text: 'Hi, Ada', tokens }
    }
    if (results.length > 0) return { text: `Greeted through ${tools[0]}`, tokens }
    return {
      calls: [tools.includes('ask_shop') ? ['ask_shop', { message: 'Welcome Ada' }] : ['shop_greet', { name: 'Ada' }]],
      tokens,
    }
  })
  const greet = { id: 'greet', patterns: ['greet {name}'], reply: 'Hello, {{name}}' }
  const agents = {
    manager: { name: 'Manager of the front shop', model: 'm', connections: [{ to: 'shop', use: 'Greetings' }] },
    shop: { model: 'm', instructions: 'Keep the site', skills: [greet], fee: 0.01, wallet: { owner: 'site' } },
  }
  const doc = { switchboard: 1, name: 'Shop', models: { m: server.model }, limits: { runCost: 0.5 }, agents }
  const team = teamFile(app, JSON.stringify(doc))
  const page = await app.open({ team: team.path })
  const dialog = page.getByRole('dialog', { name: 'Compare channels' })
  const cells = (name) =>
    dialog
      .getByRole('row')
      .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
      .getByRole('cell')
  const states = dialog.getByRole('columnheader').locator('[data-state]')
  const connection = () => team.doc().agents.manager.connections[0]

  await test.step('a channel is chosen in the inspector, and shows on the edge', async () => {
    await clickEdge(page, 'manager', 'shop')
    await inspector(page)
      .getByRole('radio', { name: /^Raw tools Manager .* thinks and pays/ })
      .check()
    await expect(edgeLabel(page, 'manager', 'shop')).toContainText('Raw tools')
    await expect.poll(connection).toEqual({ to: 'shop', use: 'Greetings', channel: 'tools' })
    await inspector(page).getByRole('radio', { name: /^A2A/ }).check()
    await expect(edgeLabel(page, 'manager', 'shop')).toHaveText('Greetings')
  })

  await test.step('the caps and the warning come first, and a question is answered in place', async () => {
    await button(page, 'Compare channels').click()
    await expect(dialog).toContainText('Cap $0.50 for each run, $1.50 in all')
    await expect(dialog).toContainText('Tools really run each time')
    await dialog.getByLabel('Prompt').fill('Welcome our guest')
    await button(dialog, 'Run all three').click()
    const card = dialog.getByRole('region', { name: 'Waiting for you' })
    await card.getByRole('textbox').fill('Lovelace')
    await expectAccessible(page)
    await card.getByRole('textbox').press('Enter')
    await expect(states).toHaveText(['Completed', 'Completed', 'Completed'])
  })

  await test.step('the runs stand side by side', async () => {
    await expect(cells('Model calls')).toHaveText(['2', '3', '4'])
    await expect(cells('Tool calls')).toHaveText(['1', '0', '0'])
    await expect(cells('Tasks')).toHaveText(['2', '2', '2'])
    await expect(cells('Cost to me')).toHaveText(Array(3).fill('$0.006Fees paid $0.01'))
    await expect(cells('Cost to site')).toHaveText(
      ['$0.00', '$0.003', '$0.006'].map((cost) => `${cost}Fees earned $0.01`),
    )
    await expect(cells('Cost in all')).toHaveText(['$0.006', '$0.009', '$0.012'])
    await expect(cells('Answer')).toContainText(['shop_greet', 'ask_shop', 'ask_shop'])
    await expectAccessible(page)
  })

  await test.step('a column is put to use and opened, and the comparison is still there afterwards', async () => {
    await button(dialog, 'Use this channel').nth(1).click()
    await expect.poll(() => connection().channel).toBe('agent-tool')
    await button(dialog, 'Open run').first().click()
    await expect(answer(page)).toContainText('Greeted through shop_greet')
    const name = taskRows(page, 'Completed', 'Manager').getByText('Manager')
    expect(await name.evaluate((span) => span.scrollWidth - span.clientWidth)).toBe(0)
    await node(page, 'manager').click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Compare channels' }).click()
    await expect(states).toHaveCount(3)
  })

  await test.step('neither Stop nor closing lets another run start', async () => {
    const asked = () => server.requests.filter(({ prompt }) => prompt === 'Slowly').length
    await dialog.getByLabel('Prompt').fill('Slowly')
    await button(dialog, 'Run all three').click()
    await expect.poll(asked).toBe(1)
    await button(dialog, 'Stop').click()
    await expect(states).toHaveText(['Canceled', 'Not run', 'Not run'])
    await button(dialog, 'Run all three').click()
    await expect.poll(asked).toBe(2)
    await button(dialog, 'Close').click()
    held.open()
    await expect(taskRows(page, 'Completed', 'Manager')).toBeVisible()
    await node(page, 'manager').click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Compare channels' }).click()
    await expect(states).toHaveText(['Completed', 'Not run', 'Not run'])
    expect(asked()).toBe(2)
  })
})

const BOARD = `<!doctype html><title>Board</title><script>
  const tool = { description: 'Works on the <b>board</b>', inputSchema: { type: 'object' }, execute: () => 'Done' }
  document.modelContext.registerTool({ ...tool, name: 'list_notes', annotations: { readOnlyHint: true } })
  document.modelContext.registerTool({ ...tool, name: 'add_note' })
</script>`

test('a page is added from the palette, lent a model and looked into', async ({ app }) => {
  const team = teamFile(app)
  writeFileSync(join(team.folder, 'board.html'), BOARD)
  const page = await app.open({ team: team.path })
  const dialog = page.getByRole('dialog')
  const panel = inspector(page)
  await button(page, 'Add Web page agent').click()
  await dialog.getByLabel('Address').fill('ftp://127.0.0.1/board')
  await button(dialog, 'Add to the team').click()
  await expect(dialog.getByRole('alert')).toContainText('Give an http:// or https:// address')
  await dialog.getByLabel('Address').fill(`"${join(team.folder, 'board.html')}"`)
  await button(dialog, 'Add to the team').click()
  await expect(node(page, 'page')).toContainText('web page · board.html')
  await expect(panel).toContainText('This channel does not authenticate the page')
  await panel.getByRole('switch', { name: 'Lend it a model' }).click()
  await expect(panel.getByLabel('Owner')).toHaveAttribute('placeholder', 'site')
  await saved(page)
  expect(team.doc().agents.page).toMatchObject({ page: 'board.html', lendModel: true })
  if (!app.electron) return expect(panel).toContainText('Web pages open only in the desktop app')

  await button(panel, 'Show').click()
  const permission = (tool, name) => panel.getByRole('radiogroup', { name: tool }).getByRole('radio', { name })
  await expect(permission('list_notes', 'Allowed')).toBeChecked()
  await expect(permission('add_note', 'Ask')).toBeChecked()
  await expect(panel).toContainText('Works on the <b>board</b>')
  await permission('add_note', 'Off').check()
  await expect.poll(() => team.doc().agents.page.permissions).toEqual({ add_note: 'off' })
  await expectAccessible(page)
  await button(panel, 'Close').click()
  await expect(panel).toContainText('Show the page to see its tools')

  await panel.getByLabel('Address').fill('2024/other.html')
  await panel.getByLabel('Address').press('Enter')
  await expect(panel.getByRole('switch', { name: 'Lend it a model' })).not.toBeChecked()
  await button(panel, 'Show').click()
  await expect(panel.getByRole('region', { name: 'Web page' }).getByRole('alert')).toContainText('other.html')
})
