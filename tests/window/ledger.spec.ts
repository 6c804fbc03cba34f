import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { exactUsd, parseUsd } from '../../agents/domain/money.ts'
import { Workbench } from '../../agents/workbench.ts'
import { EXAMPLES_DIR, SKILL_PROCESS } from '../../main/paths.ts'
import { expectAccessible } from './accessible.ts'
import { choose } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import { answer, button, ledger, ledgerCells, receipts, savedBy, send, showTab, test } from './run-steps.ts'
import { teamFile } from './team-files.ts'

const DAY_MS = 86_400_000
const MARKUP = '<img src=x onerror=alert(1)> Owls fly silently'

function script({ system, prompt, results }) {
  if (system.startsWith('checker')) return { text: 'Checked' }
  if (system.startsWith('researcher')) return { text: 'Notes', tokens: { input: 9000, cached: 4000, output: 700 } }
  if (system.startsWith('writer')) {
    return prompt === 'rough' ? { text: MARKUP, usage: null } : { text: MARKUP, tokens: { input: 4000, output: 900 } }
  }
  const tokens = { input: 2000, cached: 1000, output: 100 }
  if (results.length > 0) return { text: `Posted: ${prompt}`, tokens }
  const calls = [
    ['ask_researcher', { message: 'Find facts' }],
    ['ask_writer', { message: prompt }],
    ['ask_greeter', { message: 'greet Ada' }],
    ...(prompt === 'unpriced' ? [['ask_checker', { message: 'Check it' }]] : []),
  ]
  return { calls, tokens }
}

/** A team of three models and three owners, which has run once for each of these days ago. */
async function teamWithPast(app, server, daysAgo: number[]): Promise<string> {
  const { path } = teamFile(
    app,
    JSON.stringify({
      switchboard: 1,
      name: 'Blog team',
      models: {
        unpriced: { ...server.model, id: 'local-model', price: undefined },
        large: server.model,
        small: { ...server.model, id: 'small-model', price: { input: 1, output: 2 } },
      },
      agents: {
        manager: {
          model: 'large',
          instructions: 'manager',
          connections: ['researcher', 'writer', 'greeter', 'checker'],
        },
        checker: { model: 'unpriced', instructions: `checker ${'rule '.repeat(18_000)}` },
        researcher: { model: 'small', instructions: 'researcher', wallet: { owner: 'the site' } },
        writer: { model: 'large', instructions: 'writer', fee: 0.05, wallet: { owner: 'Acme' } },
        greeter: { model: 'none', skills: [{ id: 'greet', patterns: ['greet {name}'], reply: 'Hello, {{name}}' }] },
      },
    }),
  )
  await runOnDays(app, path, daysAgo)
  return path
}

async function runOnDays(app, path: string, daysAgo: number[]): Promise<void> {
  let backMs = 0
  const workbench = new Workbench({
    dataDir: app.dataDir,
    examplesDir: EXAMPLES_DIR,
    skillProcess: { command: process.execPath, args: [SKILL_PROCESS] },
    env: { TAVILY_API_KEY: 'tvly-test' },
    now: () => Date.now() - backMs,
  })
  workbench.teams.consent(path)
  for (const days of daysAgo) {
    backMs = days * DAY_MS
    await workbench.runs.settled(await workbench.runs.start(workbench.teams.load(path), { prompt: `Post ${days}` }))
  }
  await workbench.close()
}

test('the ledger leads from a total to a receipt, its prompt and its envelope, and exports what it shows', async ({
  app,
  serve,
}) => {
  const server = await serve(script)
  const page = await app.open({ team: await teamWithPast(app, server, [9, 6, 6, 3]) })
  const main = page.getByRole('main')
  const dialog = page.getByRole('dialog')
  const names = ledger(page).getByRole('rowheader')
  await expect(ledgerCells(page, 'Manager').nth(5)).toHaveText('$0.0096')
  await expect(ledgerCells(page, 'Manager').nth(6)).toHaveText('$0.0455')
  await expect(ledgerCells(page, 'Manager').first()).toHaveText('me')
  await expect(ledgerCells(page, 'Writer').first()).toHaveText('Acme')
  await expect(main).toContainText('Caching saved $0.0054. Skills answered 1 request with no model.')

  await button(page, 'New conversation').click()
  await send(page, 'rough')
  await expect(answer(page)).toContainText('Posted: rough')
  await expect(ledgerCells(page, 'Writer').nth(5)).toHaveText(/^≈\$0\.0.*1 estimated$/)
  await expect(ledgerCells(page, 'Total').nth(5)).toHaveText(/^≈\$0\.0.*1 estimated$/)
  await button(page, 'Tint the canvas by cost').click()
  await button(page, 'Maximise this panel').click()
  const icicle = page.getByRole('figure', { name: 'Where this run’s money went' })
  await expect(icicle.getByRole('button')).toHaveText([
    /^Manager ≈.* in all, \$0\.0096 own/,
    /^Researcher/,
    /^Writer ≈/,
  ])
  await expectAccessible(page)

  await choose(main, 'Runs counted', 'All time')
  await expect(ledgerCells(page, 'Total').nth(1)).toHaveText('20')
  await button(ledger(page), 'Cost').click()
  await expect(names).toHaveText(['Writer', 'Researcher', 'Manager', 'Checker', 'Greeter', 'Total'])
  const exported = async (name: string) => {
    await button(page, 'Export the ledger').click()
    return savedBy(app, page.getByRole('menuitem', { name }))
  }
  const sum = (amounts: string[]) => exactUsd(amounts.reduce((nano, usd) => nano + (parseUsd(usd ?? '') ?? 0), 0))
  const [header, ...rows] = (await exported('Lines by agent as CSV')).split('\n').map((row) => row.split(','))
  const costs = rows.filter(([kind]) => kind === 'line').map((row) => row[header.indexOf('costUsd')])
  const { entries } = JSON.parse(await exported('Every entry as JSON'))
  expect(sum(entries.map(({ costUsd }) => costUsd))).toBe(sum(costs))
  await expect(ledgerCells(page, 'Total').getByTitle(`$${sum(costs)}, estimated`)).toBeVisible()

  await choose(main, 'Rows', 'By owner')
  await expect(page.getByRole('list', { name: 'Owed through fees' })).toHaveText('me owes Acme $0.25 in fees')
  await button(page, 'What if…').click()
  await dialog.getByLabel('Provider and id').fill('mini')
  await button(dialog, 'Reprice').click()
  await expect(dialog.getByRole('alert')).toContainText('provider/id')
  await choose(dialog, 'Model', /small-model/)
  await expect(dialog.getByRole('row', { name: /^Manager/ })).toHaveText('Manager$0.048≈$0.022≈$0.026 less')
  await button(dialog, 'Done').click()

  const days = page.getByRole('figure', { name: 'Cost by day' }).getByRole('button')
  await expect(days).toHaveCount(10)
  await days.nth(4).focus()
  await page.keyboard.press('ArrowLeft')
  await page.keyboard.press('Enter')
  await expect(names).toHaveText(['Post 6', 'Post 6', 'Total'])
  await button(ledger(page), 'Post 6').first().click()
  await button(ledger(page), 'Writer').click()
  await expect(receipts(page).getByRole('cell')).toHaveText([
    ...['Writer', 'Acme', 'Manager', 'test-model'],
    ...['4,000 in, 900 out', '$0.0255'],
  ])
  await receipts(page).getByRole('button').click()
  await expect(dialog.getByRole('row')).toHaveText([
    'Input4,000 × $3/M$0.012',
    'Output900 × $15/M$0.0135',
    'Cost$0.0255',
  ])
  await expect(dialog.getByRole('region', { name: 'Prompt and reply' })).toContainText(MARKUP)
  await expectAccessible(page)
  await dialog.getByRole('switch', { name: 'Raw' }).click()
  const sent = server.requests.find(({ system, prompt }) => system.startsWith('writer') && prompt === 'Post 6')
  await expect(dialog).toContainText(JSON.stringify(sent.body))
  await button(dialog, 'Show its envelope').click()
  await expect(page.getByRole('region', { name: 'Envelope JSON' })).toContainText('"text": "Post 6"')
  await expect(answer(page)).toContainText('Posted: Post 6')

  await showTab(page, 'Ledger')
  for (const crumb of ['Agent', 'Run', 'Day']) await page.getByRole('button', { name: `Remove ${crumb}` }).click()
  await expect(names).toHaveText(['Acme', 'the site', 'me', 'Total'])
  await choose(main, 'Rows', 'By model')
  await button(page, 'Show the canvas again').click()
  await choose(main, 'Runs counted', 'Chosen dates')
  await page.getByLabel('First day').fill('2001-01-01')
  await page.getByLabel('Last day').fill('2001-01-31')
  await expect(main).toContainText('Nothing was spent here')

  await choose(main, 'Runs counted', 'Today')
  await send(page, 'unpriced')
  await expect(ledgerCells(page, 'local-model').nth(4)).toHaveText('unknown1 unknown')
  await expect(ledgerCells(page, 'Total').nth(4)).toHaveText(/\+ unknown1 estimated · 1 unknown$/)
  await choose(main, 'Teams counted', 'All teams')
  await choose(main, 'Rows', 'By team')
  await button(ledger(page), 'Blog team').click()
  await button(ledger(page), 'Checker').click()
  await receipts(page).getByRole('button').click()
  await expect(dialog).toContainText('Unknown: there is no price for this call')
  await dialog.getByText('Instructions', { exact: true }).click()
  await expect(dialog.getByRole('button', { name: /^Show more/ })).toBeVisible()
})

test('a long ledger is paged and sorted as a whole, and charted by month', async ({ app, serve }) => {
  const daysAgo = Array.from({ length: 102 }, (_, index) => 102 - index)
  const page = await app.open({ team: await teamWithPast(app, await serve(script), daysAgo) })
  const main = page.getByRole('main')
  const names = ledger(page).getByRole('rowheader')
  await button(page, 'Maximise this panel').click()
  await choose(main, 'Runs counted', 'All time')
  await choose(main, 'Rows', 'By run')
  await expect(names.first()).toHaveText('Post 1')
  await button(page, 'Next page').click()
  await expect(names).toHaveText(['Post 101', 'Post 102', 'Total'])
  await expect(ledgerCells(page, 'Total').nth(5)).toHaveText('$4.64')
  await expect(page.getByRole('figure', { name: 'Cost by month' })).toBeVisible()
  await button(ledger(page), 'Began').click()
  await expect(names.first()).toHaveText('Post 102')

  await button(ledger(page), 'Total').click()
  for (const first of [101, 201, 301, 401]) {
    await button(page, 'Next page').click()
    await expect(main).toContainText(`Receipts ${first} to`)
  }
  await expect(receipts(page).getByRole('rowheader')).toHaveCount(8)
  await expect(button(page, 'Next page')).toBeDisabled()
})

test('a search’s receipt shows its credits', async ({ app, serve }) => {
  const tavily = createServer((_, response) => response.end(JSON.stringify({ results: [], usage: { credits: 1 } })))
  await once(tavily.listen(0, '127.0.0.1').unref(), 'listening')
  const server = await serve(({ results, tools }) =>
    results.length > 0
      ? { text: 'Nothing found' }
      : { calls: [[tools.find((name) => name.includes('search')), { queries: ['owls', 'mice'] }]] },
  )
  const baseUrl = `http://127.0.0.1:${(tavily.address() as AddressInfo).port}`
  const { path } = teamFile(
    app,
    JSON.stringify({
      switchboard: 1,
      name: 'Searchers',
      models: { large: server.model },
      tools: { search: { kind: 'tavily', baseUrl, creditPrice: 0.008 } },
      agents: { finder: { model: 'large', tools: ['search'], research: false } },
    }),
  )
  await runOnDays(app, path, [0])
  const page = await app.open({ team: path })
  await button(ledger(page), 'Total').click()
  await receipts(page).getByRole('row', { name: '2 credits' }).getByRole('button').click()
  await expect(page.getByRole('dialog').getByRole('row')).toHaveText(['Search2 credits × $0.008$0.016', 'Cost$0.016'])
  tavily.close()
})
