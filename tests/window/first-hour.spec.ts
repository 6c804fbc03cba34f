import { execFile } from 'node:child_process'
import { globSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { BIN, serve as serveTeam } from '../server/serve-process.ts'
import type { Heard, Said } from '../support/model-server.ts'
import { choose, connect, inspector, newTeam, node, nodes, saved } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import {
  answer,
  button,
  gate,
  ledger,
  openModelForm,
  receipts,
  send,
  showTab,
  taskRows,
  test,
  tree,
  typeRates,
} from './run-steps.ts'
import { teamFile } from './team-files.ts'

const EVERYTHING = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'))
const SALES = {
  name: 'sales.csv',
  mimeType: 'text/csv',
  buffer: Buffer.from('shop,loaves\nHarbour,1840\nMarket,2310\n'),
}
const PROMPT = 'Write our March newsletter from these sales'
const NEWSLETTER =
  '# March at the bakery\n\nWe baked **4,150 loaves**:\n\n- 2,310 at Market\n- 1,840 at Harbour\n\nRye is back in April.'
const PRINT_SHOP = `switchboard: 1
name: Print shop
agents:
  printer:
    description: Prints and posts a text
    model: none
    skills:
      - { id: print, description: Prints a text, patterns: ["# {text}"], reply: Printed and posted. }
`

async function switchboard(args: string[], env = {}): Promise<string> {
  const { stdout } = await promisify(execFile)(process.execPath, [BIN, ...args], { env: { ...process.env, ...env } })
  return stdout.trim()
}

async function setMonthlyCap(page, dollars: string): Promise<void> {
  await button(page, 'Models').click()
  await page.getByRole('dialog').getByLabel('Monthly cap').fill(dollars)
  await button(page, 'Save the cap').click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

/** Knows each agent by how its instructions begin. */
function bakery({ system, prompt, results }: Heard): Said {
  const tokens = (input: number, output: number) => ({ input, cached: results.length > 0 ? 900 : 0, output })
  if (system.startsWith('Gather')) return { text: '- Rye sells best in spring', tokens: tokens(1400, 320) }
  if (system.startsWith('Write')) return { text: NEWSLETTER, tokens: tokens(1900, 1250) }
  if (system.startsWith('Check')) return { text: NEWSLETTER, tokens: tokens(2100, 700) }
  if (system.startsWith('Add up')) {
    const said: Said =
      results.length > 0 ? { text: '4,150 loaves in all' } : { calls: [['everything_get-sum', { a: 1840, b: 2310 }]] }
    return { ...said, tokens: tokens(1100, 60) }
  }
  if (!system.startsWith('You lead')) return { text: 'ready' }
  const plan: Said['calls'][] = [
    prompt.includes('sales.csv') ? [['request_input', { question: 'Is it for customers or for staff?' }]] : [],
    [
      ['ask_researcher', { message: 'Which breads sell in spring?' }],
      ['ask_agent', { message: 'Add up the loaves: 1840 and 2310' }],
    ],
    [['ask_writer', { message: 'A short newsletter for customers: 4,150 loaves, and rye is back' }]],
  ]
  const calls = plan.find((_, index) => plan.slice(0, index + 1).flat().length > results.length)
  return calls ? { calls, tokens: tokens(1200, 90) } : { text: NEWSLETTER, tokens: tokens(2600, 700) }
}

test('a newcomer goes from the sample to a team of their own, and runs it from the command line', async ({
  app,
  serve,
}) => {
  let writing = Promise.resolve()
  const server = await serve(
    (heard) => ({ ...bakery(heard), until: heard.system.startsWith('Write') ? writing : undefined }),
    ['large', 'small'],
  )
  let page = await app.open()
  await page.setViewportSize({ width: 1280, height: 720 })
  const dialog = () => page.getByRole('dialog')

  await test.step('run the sample', async () => {
    await expect(nodes(page)).toHaveCount(4)
    await button(page, 'chase overdue invoices').click()
    await expect(page.getByText('3 outputs to approve')).toBeVisible()
    await button(page, 'Approve all').click()
    await expect(answer(page)).toContainText('Payment reminder for Harbor Lane Bakery')
  })

  await test.step('add a model', async () => {
    const form = await openModelForm(page, server.url)
    await button(form, 'List models').click()
    await button(form, 'large').click()
    await typeRates(form, { Input: '3', 'Cached input': '0.30', Output: '15' })
    await button(form, 'Test').click()
    await expect(form.getByRole('status')).toContainText('It works')
    await button(form, 'Save').click()
    await button(page, 'Done').click()
  })

  await test.step('build a team of five', async () => {
    await newTeam(page, 'Newsletter')
    for (const [index, name] of ['Manager', 'Researcher', 'Writer', 'Reviewer', 'Blank agent'].entries()) {
      await button(page, `Add ${name}`).click()
      await expect(nodes(page)).toHaveCount(index + 1)
    }
    await showTab(page, 'Agent')
    await inspector(page).getByLabel('Name').fill('Analyst')
    await inspector(page).getByLabel('Instructions').fill('Add up the figures with your tool.')
    await button(page, 'Fit').click()
    for (const to of ['researcher', 'agent', 'writer']) await connect(page, 'manager', to)
    await connect(page, 'writer', 'reviewer', 'then')
    await button(page, 'Tidy').click()
  })

  await test.step('give one an MCP server', async () => {
    await node(page, 'agent').click()
    await button(page, 'Add MCP server').click()
    const mcpServers = { everything: { command: process.execPath, args: [EVERYTHING, 'stdio'] } }
    await dialog()
      .getByLabel('Settings')
      .fill(JSON.stringify({ mcpServers }, null, 2))
    await button(dialog(), 'Add and start').click()
    const allowed = (tool: string) =>
      dialog().getByRole('radiogroup', { name: tool, exact: true }).getByRole('radio', { name: 'Allowed' })
    await expect(allowed('echo')).toBeChecked({ timeout: 20_000 })
    await button(dialog(), 'Off').click()
    for (const tool of ['echo', 'get-sum']) await allowed(tool).check()
    await button(dialog(), 'Done').click()
  })

  await test.step('run it on a file, raise a cap, answer its question, stop it and go on', async () => {
    const writer = gate()
    writing = writer.until
    await showTab(page, 'Run')
    await page.locator('[data-run-panel] input[type=file]').setInputFiles(SALES)
    await expect(page.getByRole('list', { name: 'Attached files' })).toContainText(/sales\.csv.*\d+ B/i)
    await setMonthlyCap(page, '0.01')
    await send(page, PROMPT)
    await expect(page.getByRole('form', { name: 'Manager is short of funds' })).toBeVisible()
    await setMonthlyCap(page, '50')
    await page.getByLabel('Your answer').fill('Customers')
    await page.keyboard.press('Enter')
    await expect(node(page, 'writer')).toContainText(/Working.*April/s)
    await expect(tree(page)).toContainText('get-sum')
    await button(page, 'Stop run').click()
    await expect(taskRows(page, 'Canceled', 'Writer')).toBeVisible()
    writer.open()
    await button(page, 'Retry the run').click()
    await expect(taskRows(page, 'Completed', 'Manager')).toBeVisible()
    await expect(answer(page)).toContainText('4,150 loaves')
  })

  await test.step('find out why it cost what it did', async () => {
    await button(ledger(page), 'Writer').click()
    await receipts(page).getByRole('button').click()
    await expect(page.getByRole('table', { name: 'Arithmetic' })).toContainText(/1,?250 × \$15\/M.*\$0\.02445/)
    await button(page, 'Done').click()
    await button(page, 'Remove Agent Writer').click()
  })

  await test.step('fork it to a cheaper model, and compare', async () => {
    await expect(taskRows(page, 'Completed', 'Reviewer')).not.toContainText('<quoted')
    const form = await openModelForm(page, server.url, 'Add a team model')
    await form.getByLabel('Model', { exact: true }).fill('small')
    await typeRates(form, { Input: '0.2', Output: '0.8' })
    await button(form, 'Save').click()
    await button(page, 'Done').click()
    await saved(page)
    await button(tree(page), 'Fork at Writer').click()
    await choose(dialog(), 'Model', 'small')
    await button(dialog(), 'Fork and run').click()
    await expect(page.getByRole('note', { name: 'Origin' })).toContainText('at Writer, with another model')
    await expect(taskRows(page, 'Completed', 'Manager')).toBeVisible()
    await button(page, 'Compare').click()
    await expect(dialog().getByRole('row', { name: /^Writer/ })).toContainText('$0.0014')
    await page.keyboard.press('Escape')
  })

  const shopData = join(app.dataDir, 'print-shop')
  const token = await switchboard(['token', 'add', 'bakery', '--data', shopData])
  const shop = await serveTeam(shopData, { team: teamFile(app, PRINT_SHOP).path })
  try {
    await test.step('add an outside agent', async () => {
      await button(page, 'Add Remote A2A agent').click()
      await dialog().getByLabel('Address').fill(shop.url)
      await button(dialog(), 'Show card').click()
      await dialog().getByLabel('Token').fill(token)
      await button(dialog(), 'Save and add to the team').click()
      await expect(nodes(page)).toHaveCount(6)
      await button(page, 'Fit').click()
      await connect(page, 'manager', 'printer', 'then')
      await button(page, 'Tidy').click()
      await showTab(page, 'Run')
      await button(page, 'New conversation').click()
      await send(page, 'Write our April newsletter')
      await expect(answer(page)).toContainText('Printed and posted.')
      await showTab(page, 'Agent')
      await inspector(page).getByLabel('Or an environment variable').fill('PRINT_SHOP_TOKEN')
      await saved(page)
    })

    await test.step('quit, reopen, and run the same file from the command line', async () => {
      page = await app.restart()
      await expect(nodes(page)).toHaveCount(6)
      await showTab(page, 'Run')
      await expect(answer(page)).toContainText('Printed and posted.')
      const [team] = globSync(join(app.dataDir, 'teams', 'newsletter*', '*.yaml'))
      const run = ['run', team, 'Write our May newsletter', '--data', app.dataDir]
      expect(await switchboard(run, { PRINT_SHOP_TOKEN: token })).toContain('Printed and posted.')
      await showTab(page, 'History')
      await expect(page.getByRole('list', { name: 'Past runs' }).getByRole('listitem').first()).toContainText('May')
    })
  } finally {
    await shop.stop()
  }
})
