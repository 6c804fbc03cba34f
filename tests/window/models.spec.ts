import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { catalogueOf, startCatalogueServer } from '../prices/catalogue-server.ts'
import { saved } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import { answer, button, openModelForm, promptBox, send, test } from './run-steps.ts'

const KEY = 'sk-made-up-for-this-test'
const keyed = ({ headers }) =>
  headers.authorization === `Bearer ${KEY}` ? { text: 'ready' } : { error: { status: 401 } }

function writeTeam(app, more = {}): string {
  const team = join(app.dataDir, 'team.yaml')
  writeFileSync(team, JSON.stringify({ switchboard: 1, name: 'Desk', agents: { writer: {} }, ...more }))
  return team
}

test('the dialog says what is wrong with an address, a key or a price, and calls only when asked', async ({
  app,
  serve,
}) => {
  const server = await serve(keyed)
  const page = await app.open()
  const dialog = await openModelForm(page, server.url.replace('http://', ''))
  await button(dialog, 'Save').click()
  await expect(dialog.getByRole('alert')).toContainText(['starts with http://', 'model’s id'])

  await dialog.getByLabel('Address').fill(`${server.url}/chat/completions`)
  await dialog.getByLabel('Model', { exact: true }).fill('test-model')
  await button(dialog, 'Save').click()
  await expect(dialog.getByRole('alert')).toContainText('no price for this model')

  await dialog.getByRole('radio', { name: 'My own rates' }).check()
  await dialog.getByLabel('Input', { exact: true }).fill('-1')
  await dialog.getByLabel('Output').fill('15')
  await button(dialog, 'Test').click()
  await expect(dialog.getByRole('alert')).toContainText('Give dollars')
  expect(server.requests).toHaveLength(0)

  await dialog.getByLabel('Input', { exact: true }).fill('3')
  await button(dialog, 'Test').click()
  await expect(dialog.getByRole('alert')).toContainText('wants a key')

  await dialog.getByLabel('API key').fill(` ${KEY} `)
  await button(dialog, 'Test').click()
  await expect(dialog.getByRole('status')).toContainText('It works: “ready”')

  await dialog.getByLabel('Address').fill(`${server.url}/wrong`)
  await button(dialog, 'List models').click()
  await expect(dialog.getByRole('alert')).toContainText(/address/)
})

test('a key that is only tried out is not kept, and never replaces a kept one unasked', async ({ app, serve }) => {
  const server = await serve(keyed)
  const page = await app.open({ team: writeTeam(app) })
  const dialog = page.getByRole('dialog')
  const key = dialog.getByLabel('API key')
  const tryKey = async (text: string) => {
    await key.fill(text)
    await button(dialog, 'Test').click()
  }
  await openModelForm(page, server.url)
  await dialog.getByLabel('Model', { exact: true }).fill('test-model')
  await dialog.getByRole('radio', { name: 'Free' }).check()
  await tryKey(KEY)
  await expect(dialog.getByRole('status')).toContainText('It works')
  await tryKey('')
  await expect(dialog.getByRole('alert')).toContainText('wants a key')

  await key.fill(KEY)
  await button(dialog, 'Save').click()
  await dialog.getByRole('button', { name: /^Edit/ }).click()
  await tryKey('sk-mistyped')
  await expect(dialog.getByRole('alert')).toContainText('did not accept the key')
  await tryKey('')
  await expect(dialog.getByRole('status')).toContainText('It works')

  await key.fill('sk-mistyped')
  await button(dialog, 'Replace the kept key').click()
  await button(dialog, 'Forget the key').click()
  await expect(key).toHaveAttribute('placeholder', 'Paste the key')
})

test('a prompt without a model is kept, and runs once the offered setup is done', async ({ app, serve }) => {
  const server = await serve(() => ({ text: 'Hello' }))
  const page = await app.open({ team: writeTeam(app) })
  await send(page, 'say hello')
  await page
    .getByRole('status')
    .filter({ hasText: /writer/i })
    .getByRole('button', { name: 'Set up a model' })
    .click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('radio', { name: 'Built-in' })).toBeChecked()
  await dialog.getByRole('radio', { name: 'Anthropic' }).check()
  await dialog.getByLabel('Model', { exact: true }).fill('claude-sonnet-4-5')
  await expect(dialog).toContainText('Priced as anthropic/claude-sonnet-4-5')

  const places = JSON.stringify({ Ollama: `${server.url}/nothing`, 'LM Studio': server.url })
  await page.evaluate((places) => localStorage.setItem('local-model-servers', places), places)
  await button(dialog, 'Look for Ollama or LM Studio').click()
  await expect(dialog.getByRole('radio', { name: 'LM Studio' })).toBeChecked()
  await expect(dialog.getByLabel('Address')).toHaveValue(server.url)
  await button(dialog, 'test-model').click()
  await dialog.getByLabel('Context size').fill('32k')
  await expect(dialog.getByRole('radio', { name: 'Free' })).toBeChecked()
  await button(dialog, 'Save').click()

  await expect(button(page, 'Set up a model')).toBeHidden()
  await expect(promptBox(page)).toHaveValue('say hello')
  await promptBox(page).press('Enter')
  await expect(answer(page)).toContainText('Hello')
})

test('a team model is written to the file without its key, and can be edited and removed', async ({ app, serve }) => {
  const server = await serve(keyed)
  const team = writeTeam(app)
  const page = await app.open({ team })
  const file = () => readFileSync(team, 'utf8')
  const dialog = await openModelForm(page, server.url, 'Add a team model')
  await dialog.getByLabel('API key').fill(KEY)
  await dialog.getByLabel('Model', { exact: true }).fill('acme/Small 1')
  await dialog.getByRole('radio', { name: 'Free' }).check()
  await button(dialog, 'Save').click()
  await expect.poll(file).toContain('acme/Small 1')
  expect(file()).not.toContain(KEY)

  await button(page, 'Edit small-1').click()
  await page.getByLabel('Model', { exact: true }).fill('acme/large')
  await button(page, 'Save').click()
  await expect.poll(file).toContain('acme/large')

  await button(page, 'Remove small-1').click()
  await button(page, 'Remove').click()
  await button(page, 'Done').click()
  await saved(page)
  expect(file()).not.toContain('acme')
})

test('a team that sends a key needs consent, and a missing key is asked for in place', async ({ app, serve }) => {
  const server = await serve(keyed)
  const models = { m: { ...server.model, apiKeyEnv: 'UNSET_TEST_KEY' } }
  const page = await app.open({ team: writeTeam(app) })
  await saved(page)
  writeTeam(app, { models, agents: { writer: { model: 'm' } } })
  await expect(page.getByText('This team needs your consent')).toBeVisible()
  await button(page, 'Models').click()
  await button(page, 'Edit m').click()
  await button(page, 'Test').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('you have not agreed')
  await button(page, 'Cancel').click()
  await button(page, 'Done').click()

  await send(page, 'go')
  await button(page.getByRole('tabpanel', { name: 'Run' }), 'Review').click()
  await button(page, 'Agree').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await promptBox(page).press('Enter')

  const card = page.getByRole('form', { name: 'Writer needs a key' })
  await card.getByLabel('Key for').fill(KEY)
  await button(card, 'Resume').click()
  await expect(answer(page)).toContainText('ready')
})

test('the catalogue is refreshed when asked, and a price is overridden', async ({ app, serve }) => {
  const server = await serve(keyed)
  const source = await startCatalogueServer('<html>')
  const team = writeTeam(app, { models: { m: { ...server.model, price: undefined } }, agents: { a: { model: 'm' } } })
  const page = await app.open({ team, env: { SWITCHBOARD_PRICES_URL: source.url } })
  await saved(page)
  await button(page, 'Models').click()
  const prices = page.getByRole('region', { name: 'Prices' })
  await expect(prices).toContainText(/Catalogue of \d{4}-/)
  expect(source.requests).toBe(0)
  await button(prices, 'Refresh').click()
  await expect(prices.getByRole('alert')).toContainText('stay as they were')
  source.body = catalogueOf(server.url, { input_mtok: 2, output_mtok: 8 })
  await button(prices, 'Refresh').click()
  await expect(prices.getByRole('status')).toContainText('acme/test-model: now $2/M input, $8/M output (was no price)')
  source.close()

  await button(prices, 'Override a price').click()
  await prices.getByLabel('Model').fill('test-model')
  await prices.getByLabel('Input', { exact: true }).fill('1')
  await prices.getByLabel('Output').fill('4')
  await button(prices, 'Keep this price').click()
  await expect(prices.getByRole('alert')).toContainText('not provider/id')
  await prices.getByLabel('Model').fill('acme/test-model')
  await page.keyboard.press('Enter')
  await expect(prices).toContainText('Your override · $1 in, $4 out')
  await button(prices, 'Drop the override for acme/test-model').click()
  await expect(prices).not.toContainText('Your override ·')
})
