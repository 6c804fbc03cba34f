import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { outsideLogOf } from '../../agents/domain/serving.ts'
import { Journal } from '../../agents/store/journal.ts'
import { Store } from '../../agents/store/store.ts'
import { recordCrossing } from '../../agents/store/wiretap.ts'
import { choose } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import { answer, button, envelopes, gate, savedBy, send, showTab, taskRows, test } from './run-steps.ts'

const pane = (page) => page.getByRole('region', { name: 'Envelope JSON' })
const rowsOf = (page, name) => page.getByRole('listbox', { name }).getByRole('option')
const ASK_BOTH = { calls: ['east', 'west'].map((id) => [`ask_${id}`, { message: `${id} job` }]) }

/** A manager that asks `east` and `west` at once. `script` answers for those two. */
async function openTeam(app, serve, script = ({ prompt }) => ({ text: `Did ${prompt}` })) {
  const server = await serve((heard) => {
    if (!heard.tools.includes('ask_east')) return script(heard)
    return heard.results.length > 0 ? { text: 'All done' } : ASK_BOTH
  })
  const team = join(app.dataDir, 'team.yaml')
  const agents = { manager: { model: 'm', connections: ['east', 'west'] }, east: { model: 'm' }, west: { model: 'm' } }
  writeFileSync(team, JSON.stringify({ switchboard: 1, name: 'Desk', models: { m: server.model }, agents }))
  const page = await app.open({ team })
  await showTab(page, 'Wire')
  await button(page, 'Maximise this panel').click()
  return page
}

test('chunks fold as they stream, and are searched, unfolded, filtered and exported', async ({ app, serve }) => {
  const held = gate()
  const page = await openTeam(app, serve, ({ prompt }) => ({ text: `Overdue ${prompt}`, until: held.until }))
  await send(page, 'go')
  const request = envelopes(page).filter({ hasText: /SendStreamingMessage.*east job/ })
  await expect(request).toContainText('open')
  await expect(envelopes(page).filter({ hasText: 'Overdue east job' })).toBeVisible()
  held.open()
  await expect(request.getByRole('img', { name: 'Completed' })).toBeVisible()

  await envelopes(page)
    .filter({ hasText: /\d+ chunks.*Overdue east job/ })
    .click()
  await expect(page.getByRole('region', { name: 'Streamed text' }).locator('pre')).toHaveText('Overdue east job')
  await page.keyboard.press('ArrowRight')
  await expect(
    envelopes(page)
      .filter({ hasText: /^[\d.]+ sartifactUpdate/ })
      .first(),
  ).toBeVisible()
  await page.keyboard.press('ArrowDown')
  await expect(pane(page)).toContainText('"artifactUpdate"')
  await page.keyboard.press('Escape')

  await page.getByRole('searchbox', { name: 'Search the envelopes' }).fill('OVERDUE WEST')
  await expect(envelopes(page)).toHaveText([/West.*Overdue west/])
  await page.getByRole('searchbox', { name: 'Search the envelopes' }).fill('')
  await button(page, 'Filters').click()
  await choose(page.locator('body'), 'Filter by state', /^Completed$/)
  await expect(envelopes(page)).toHaveCount(3)
  const lines = (await savedBy(app, button(page, 'Export as JSON Lines')))
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(lines.map(({ from }) => from).sort()).toEqual(['east', 'manager', 'west'])
})

test('a request is copied as curl, and edited and sent again as a new run', async ({ app, serve }) => {
  const page = await openTeam(app, serve)
  await send(page, 'go')
  await expect(answer(page)).toContainText('All done')
  await envelopes(page)
    .filter({ hasText: /SendStreamingMessage.*west job/ })
    .click()
  await button(page, 'Copy as curl').click()
  await expect(page.getByText('Copied as curl.').first()).toBeVisible()
  const copied = await (app.electron?.evaluate(({ clipboard }) => clipboard.readText()) ??
    page.evaluate(() => navigator.clipboard.readText()))
  expect(copied).toMatch(/^curl .*\/agents\/west\/a2a'.*\$TOKEN.*west job/s)

  await button(page, 'Edit and send again').click()
  const dialog = page.getByRole('dialog', { name: 'Edit and send again' })
  const json = await dialog.getByRole('textbox').inputValue()
  await dialog.getByRole('textbox').fill(json.replace('"west job"', '7'))
  await button(dialog, 'Send as a new run').click()
  await expect(dialog.getByRole('alert')).toContainText('params.message.parts[0].text')
  await dialog.getByRole('textbox').fill(json.replace('west job', 'another job'))
  await button(dialog, 'Send as a new run').click()
  await expect(answer(page)).toContainText('Did another job')
  await expect(envelopes(page).first()).toContainText(/You\s+West/)

  await choose(page.locator('body'), 'Runs listed', 'All runs')
  await page.getByRole('searchbox', { name: 'Search the envelopes' }).fill('east job')
  await envelopes(page).first().click()
  await button(page, 'Show its run').click()
  await expect(answer(page)).toContainText('All done')
})

test('outside requests come in live, latest last, with their status, headers and findings', async ({ app, serve }) => {
  const page = await openTeam(app, serve)
  const store = new Store(join(app.dataDir, 'switchboard.db'))
  const place = { runId: outsideLogOf('desk'), taskId: '' }
  const record = (crossing) => recordCrossing(new Journal(store), place, crossing)
  const carriage = { binding: 'JSONRPC', dialect: '0.3', headers: { Authorization: 'Bearer open-sesame' } }
  const envelope = { from: 'caller:ada', to: 'east', kind: 'request', method: 'tasks/get' }
  const requests = Array.from({ length: 600 }, (_, id) =>
    record({ envelope, body: { id }, carriage: { ...carriage, verb: 'POST', url: '/a2a' } }),
  )
  store.flush()
  await choose(page.locator('body'), 'Runs listed', 'Outside, no task')
  await expect(page.getByText('Last 500 envelopes')).toBeVisible()
  record({
    envelope: { from: 'east', to: 'caller:ada', kind: 'reply', method: 'error', requestSeq: requests.at(-1) },
    body: '<h1>Bad gateway</h1>',
    carriage: { ...carriage, status: 502 },
    findings: [{ severity: 'error', message: 'The reply is not JSON.', section: '9.1' }],
  })
  store.close()
  await envelopes(page)
    .filter({ hasText: /East\s+ada/ })
    .click()
  await expect(pane(page)).toContainText(
    /The reply is not JSON.*Status 502.*authorization: \[removed\].*<h1>Bad gateway/,
  )
  await button(page, 'Show earlier envelopes').click()
  await expect(page.getByText('601 envelopes')).toBeVisible()
  await expect(page.getByRole('option', { selected: true })).toBeInViewport()
})

test('the timeline shows steps and waits, and shares its selection with the tree and the wire', async ({
  app,
  serve,
}) => {
  const page = await openTeam(app, serve, ({ prompt, results }) =>
    prompt.includes('east') && results.length === 0
      ? { calls: [['request_input', { question: 'Which?' }]] }
      : { text: 'Done' },
  )
  await showTab(page, 'Timeline')
  await send(page, 'go')
  const east = rowsOf(page, 'Waterfall').filter({ hasText: 'East' })
  await expect(east.getByTitle(/^Waited for an answer/)).toBeVisible()
  await page.getByRole('form', { name: 'East asks' }).getByRole('textbox').fill('This')
  await page.keyboard.press('Enter')
  await expect(east.getByTitle(/^Model/)).toHaveCount(2)
  await east.click()
  await expect(taskRows(page, 'Completed', 'East')).toHaveAttribute('aria-current', 'true')
  await taskRows(page, 'Completed', 'West').click()
  await expect(page.getByRole('option', { selected: true })).toContainText('West')

  await button(page, 'Sequence').click()
  await rowsOf(page, 'Sequence diagram')
    .filter({ hasText: /West\s+Manager completed · \d+ replies/ })
    .click()
  await expect(pane(page)).toContainText('TASK_STATE_COMPLETED')
  await showTab(page, 'Wire')
  await expect(page.getByRole('option', { selected: true })).toContainText(/West.*completed/)
})
