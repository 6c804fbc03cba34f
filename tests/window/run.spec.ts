import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { choose, clickEdge, node } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import {
  answer,
  button,
  envelopes,
  gate,
  ledgerCells,
  promptBox,
  send,
  showTab,
  taskRows,
  test,
  tree,
} from './run-steps.ts'

/** Opens a team whose agents all use the server's model. */
function openTeam(app, server, agents = { writer: {} }, more = {}) {
  const team = join(app.dataDir, 'team.yaml')
  const withModel = Object.entries(agents).map(([id, agent]) => [id, { model: 'm', ...agent }])
  const doc = {
    switchboard: 1,
    name: 'Desk',
    models: { m: server.model },
    agents: Object.fromEntries(withModel),
    ...more,
  }
  writeFileSync(team, JSON.stringify(doc))
  return app.open({ team })
}

const PAIR = { manager: { connections: ['east', 'west'] }, east: {}, west: {} }
const ASK_BOTH = {
  calls: [
    ['ask_east', { message: 'east job' }],
    ['ask_west', { message: 'west job' }],
  ],
}

test('two questions answered in place, in reverse order, each reach their own agent', async ({ app, serve }) => {
  const server = await serve(({ prompt, results, tools }) => {
    if (results.length > 0) return { text: tools.includes('ask_east') ? 'All done' : `${prompt} got ${results}` }
    return tools.includes('ask_east') ? ASK_BOTH : { calls: [['request_input', { question: 'Which edition?' }]] }
  })
  const page = await openTeam(app, server, PAIR)
  await send(page, 'go')
  await expect(button(page, 'Inbox 2')).toBeVisible()
  for (const [name, edition] of [
    ['West', 'second'],
    ['East', 'first'],
  ]) {
    const card = page.getByRole('form', { name: `${name} asks` })
    await expect(card).toContainText('Which edition?')
    await card.getByRole('textbox').fill(edition)
    await card.getByRole('textbox').press('Enter')
    await expect(card).toBeHidden()
  }
  await expect(answer(page)).toContainText('All done')
  expect(server.requests.at(-1).results).toEqual([
    expect.stringContaining('got first'),
    expect.stringContaining('got second'),
  ])
})

test('Stop ends the run, keeps its words and the next prompt, and marks the cost as an estimate', async ({
  app,
  serve,
}) => {
  const server = await serve(() => ({ text: 'Once upon a **time', until: gate().until }))
  const page = await openTeam(app, server)
  await send(page, 'a story')
  await expect(answer(page).locator('strong')).toHaveText('time')
  await send(page, 'too early')
  await button(page, 'Stop run').click()

  await expect(taskRows(page, 'Canceled', 'Writer')).toBeVisible()
  await expect(answer(page)).toContainText(/unfinished.*Once upon a/)
  await expect(ledgerCells(page, 'Writer').nth(5)).toContainText('≈$0.0')
  await expect(promptBox(page)).toHaveValue('too early')
  expect(server.requests).toHaveLength(1)
})

test('a run cut off by quitting can be resumed', async ({ app, serve }) => {
  const server = await serve(() =>
    server.requests.length === 1 ? { text: 'Half', until: gate().until } : { text: 'Whole' },
  )
  let page = await openTeam(app, server)
  await send(page, 'a story')
  await expect(answer(page)).toContainText('Half')
  page = await app.restart()
  await expect(button(page, 'Resume')).toBeVisible()
  await button(page, 'Inbox 1').click()
  await button(page.getByRole('dialog'), 'Resume').click()
  await expect(page.getByRole('dialog')).toContainText('Nothing waits for you')
  await page.keyboard.press('Escape')
  await expect(answer(page).getByRole('paragraph')).toHaveText('Whole')
  await expect(taskRows(page, 'Completed', 'Writer')).toBeVisible()
})

test('a task goes on once each limit that it is short of has been raised', async ({ app, serve }) => {
  const server = await serve(() => ({ text: 'Paid for', tokens: { input: 100, output: 20 } }))
  const page = await openTeam(app, server, { writer: { wallet: { budget: 0 } } }, { limits: { runCost: 0.01 } })
  await button(page, 'Models').click()
  await page.getByLabel('Monthly cap').fill('0')
  await button(page, 'Save the cap').click()
  await send(page, 'go')

  const card = page.getByRole('form', { name: 'Writer is short of funds' })
  await card.getByLabel('Add to Writer’s wallet').fill('1,5')
  await button(card, 'Top up and go on').click()
  await expect(card.getByRole('alert')).toContainText('such as 2.50')
  await card.getByRole('textbox').fill('1.5')
  await button(card, 'Top up and go on').dblclick()
  for (const limit of ['New cap for this run', 'New monthly cap']) {
    await expect(page.getByLabel(limit)).toHaveValue('1')
    expect(server.requests).toHaveLength(0)
    await button(card, 'Raise and go on').click()
  }

  await expect(answer(page)).toContainText('Paid for')
  await expect(button(page, 'This run $0.0006 of $1.00')).toBeVisible()
  await expect(ledgerCells(page, 'Writer').getByTitle('$1.4994')).toBeVisible()
})

test('a top-up from the ledger wakes the task that waits for it', async ({ app, serve }) => {
  const page = await openTeam(app, await serve(() => ({ text: 'Paid for' })), { writer: { wallet: { budget: 0 } } })
  await send(page, 'go')
  await expect(button(page, 'Inbox 1')).toBeVisible()
  await button(page, 'Top up Writer').click()
  await button(page.getByRole('dialog'), 'Top up').click()
  await expect(answer(page)).toContainText('Paid for')
})

test('a follow-up continues the conversation, a new one does not, and past runs reopen', async ({ app, serve }) => {
  const server = await serve(({ prompt }) => ({ text: `About ${prompt}` }))
  const page = await openTeam(app, server)
  const heard = () => JSON.stringify(server.requests.at(-1).body.messages)
  async function ask(prompt) {
    await send(page, prompt)
    await expect(answer(page)).toContainText(`About ${prompt}`)
    await expect(button(page, 'Send')).toBeVisible()
  }
  await ask('owls')
  await ask('mice')
  expect(heard()).toContain('About owls')
  await expect(page.getByRole('article', { name: 'Earlier turn' })).toContainText('About owls')

  await button(page, 'New conversation').click()
  await ask('snow')
  expect(heard()).not.toContain('owls')
  await expect(page.getByRole('article')).toHaveCount(0)

  await showTab(page, 'History')
  const runs = page.getByRole('list', { name: 'Past runs' }).getByRole('listitem')
  await expect(runs).toContainText(['snow', 'mice', 'owls'])
  await runs.last().click()
  await expect(answer(page)).toContainText('About owls')
  await expect(node(page, 'writer')).toContainText('About owls')
  await expect(ledgerCells(page, 'Total').nth(1)).toHaveText('1')
  await choose(page.locator('body'), 'Runs counted', 'All time')
  await expect(ledgerCells(page, 'Total').nth(1)).toHaveText('3')
})

test('the wire follows the selected edge or task, and opens each envelope to its JSON', async ({ app, serve }) => {
  const server = await serve(({ tools, results }) =>
    tools.includes('ask_east') && !results.length ? ASK_BOTH : { text: 'done' },
  )
  const page = await openTeam(app, server, PAIR)
  await send(page, 'go')
  await expect(taskRows(page, 'Completed', 'Manager')).toBeVisible()

  await clickEdge(page, 'manager', 'west')
  await expect(envelopes(page).first()).toContainText(/Manager\s+West/)
  await expect(envelopes(page).filter({ hasText: /East|You/ })).toHaveCount(0)
  await envelopes(page).first().click()
  const json = page.getByRole('region', { name: 'Envelope JSON' }).locator('pre')
  await expect(json).toContainText('west job')
  expect(JSON.parse(await json.textContent())).toMatchObject({
    jsonrpc: '2.0',
    params: { message: { role: 'ROLE_USER' } },
  })
  await page.keyboard.press('End')
  await expect(json).toContainText('TASK_STATE_COMPLETED')
  await button(page, 'Copy the JSON').click()
  await expect(button(page, 'Copied')).toBeVisible()

  await showTab(page, 'Run')
  await expect(taskRows(page, 'Completed', 'West')).toHaveAttribute('aria-current', 'true')
  await taskRows(page, 'Completed', 'East').click()
  await expect(envelopes(page).first()).toContainText(/Manager\s+East/)
  await button(page, 'Clear the filter').click()
  await expect(envelopes(page).first()).toContainText(/You\s+Manager/)
})

test('hostile Markdown stays text and loads nothing', async ({ app, serve }) => {
  const text = () =>
    [
      `<img src="${server.url}/a.png" onerror="document.title='taken'"> <script>document.title='taken'</script>`,
      `![secret](${server.url}/b.png) [run](javascript:alert(1)) [file](file:///notes.txt) [here](/relative)`,
      `[docs](${server.url}/docs)`,
    ].join('\n\n')
  const server = await serve(() => ({ text: text() }))
  const page = await openTeam(app, server)
  const requested = []
  page.on('request', (request) => request.url().startsWith(server.url) && requested.push(request.url()))
  await send(page, 'go')

  await expect(answer(page).getByRole('link')).toHaveText(['docs'])
  await expect(answer(page).getByRole('link')).toHaveAttribute('target', '_blank')
  await expect(answer(page)).toContainText('<script>document.title')
  await expect(answer(page)).toContainText('[image: secret] run file here')
  await expect(answer(page).locator('img, script')).toHaveCount(0)
  expect(requested).toEqual([])
})

test('a long answer stays scrolled to its end, and a failure gives its reason', async ({ app, serve }) => {
  const text = Array.from({ length: 200 }, (_, line) => `Paragraph ${line}.\n\n`)
  const page = await openTeam(app, await serve(() => ({ text, drop: true })))
  await send(page, 'go')
  await expect(page.getByRole('alert').filter({ hasText: 'broke off' })).toBeInViewport()
  await expect(answer(page).getByText('Paragraph 199.')).toBeInViewport()
  await expect(tree(page)).not.toBeInViewport()
})
