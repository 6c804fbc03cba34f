import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { expectAccessible } from './accessible.ts'
import { connect, dragAgent, inspector, node, saved } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import { answer, test as base, button, ledger, ledgerCells, send } from './run-steps.ts'
import { teamFile } from './team-files.ts'

const TOKEN = 'made-up-for-this-test'
const MARKUP = '<img src=x onerror=alert(1)> Checks **claims**'

/** An A2A 0.3 agent on loopback that wants a token. Changes to `card` show in the card, which "Secretive" also guards. */
async function startChecker() {
  const paths: string[] = []
  const server = createServer(async (request, response) => {
    paths.push(request.url)
    const reply = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    const known = request.headers.authorization === `Bearer ${TOKEN}`
    if (!known && (request.method !== 'GET' || card.name === 'Secretive')) return reply(401, {})
    if (request.method === 'GET') return reply(request.url === '/.well-known/agent-card.json' ? 200 : 404, card)
    const { id } = await json(request)
    const artifacts = [{ artifactId: 'a', parts: [{ kind: 'text', text: 'All true' }] }]
    const result = { kind: 'task', id: 't', contextId: 'c', status: { state: 'completed' }, artifacts }
    return reply(200, { jsonrpc: '2.0', id, result })
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const card = {
    protocolVersion: '0.3.0',
    name: 'Fact checker',
    description: MARKUP,
    url: `${url}/rpc`,
    capabilities: {},
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'check', name: 'Check a claim', description: 'Says whether it holds', tags: ['facts'] }],
  }
  return { url, card, paths, close: () => server.close().closeAllConnections() }
}

const test = base.extend<{ checker: Awaited<ReturnType<typeof startChecker>> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  checker: async ({}, use) => {
    const checker = await startChecker()
    await use(checker)
    checker.close()
  },
})

const teamOf = (agents: object) => JSON.stringify({ switchboard: 1, name: 'Desk', agents })
const DRAFTER = { model: 'none', skills: [{ id: 'draft', patterns: ['draft'], reply: 'Water is wet' }] }

test('a pasted address shows its card as text, and the saved agent works in a pipeline', async ({ app, checker }) => {
  const file = teamFile(app, teamOf({ drafter: DRAFTER }))
  const page = await app.open({ team: file.path })
  const dialog = page.getByRole('dialog')
  await button(page, 'Add Remote A2A agent').click()
  await dialog.getByLabel('Address').fill(` ${new URL(checker.url).host} `)
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('region', { name: 'Agent card' })).toContainText(MARKUP)
  await expect(dialog).toContainText('A2A 0.3 over JSONRPC')
  await expect(dialog.getByRole('list', { name: 'Findings' })).toContainText('version')
  await dialog.getByLabel('Token').fill(TOKEN)
  await dialog.getByText('Raw JSON').click()
  await expect(dialog).toContainText('"protocolVersion": "0.3.0"')
  await expectAccessible(page)
  await button(dialog, 'Save').click()

  await dragAgent(page, 'Fact checker', { x: 700, y: 150 })
  await expect(node(page, 'fact-checker')).toContainText('remote · A2A 0.3')
  await connect(page, 'drafter', 'fact-checker', 'then')
  await send(page, 'draft')
  await expect(answer(page)).toContainText('All true')
  await expect(node(page, 'fact-checker')).toContainText('cost not reported')
  await expect(ledgerCells(page, 'Fact checker').nth(5)).toHaveText('not reported')
  await expect(ledger(page)).toContainText('+ 1 not reported')
  expect(file.read()).not.toContain(TOKEN)

  await node(page, 'fact-checker').click()
  await expect(inspector(page).getByRole('textbox', { name: 'Address' })).toHaveValue(checker.url)
  await expect(inspector(page)).not.toContainText(/model/i)
  await expectAccessible(page)
  await button(page, 'Add Fact checker').hover()
  await button(page, 'Remove Fact checker from the directory').click()
  await expect(button(page, 'Add Fact checker')).toBeHidden()
})

test('a card that names another address is saved only once one is chosen', async ({ app, checker }) => {
  const other = await startChecker()
  checker.card.url = other.card.url
  const file = teamFile(app, teamOf({ drafter: DRAFTER }))
  const page = await app.open({ team: file.path })
  const dialog = page.getByRole('dialog')
  await button(page, 'Add Remote A2A agent').click()
  await dialog.getByLabel('Address').fill(checker.url)
  await button(dialog, 'Show card').click()
  await expect(dialog).toContainText('Choose an address first')
  await expect(button(dialog, 'Save and add to the team')).toBeDisabled()
  await expectAccessible(page)
  await dialog.getByRole('radio', { name: 'What the card names' }).check()
  await dialog.getByLabel('Token', { exact: true }).fill(TOKEN)
  await button(dialog, 'Save and add to the team').click()
  await connect(page, 'drafter', 'fact-checker', 'then')
  await saved(page)
  expect(file.doc().agents['fact-checker']).toMatchObject({ url: checker.url, endpoint: other.card.url })
  await send(page, 'draft')
  await expect(answer(page)).toContainText('All true')
  expect(checker.paths).not.toContain('/rpc')
  other.close()
})

test('opening a team fetches nothing, and a missing token is asked for in place', async ({ app, checker }) => {
  const page = await app.open({ team: teamFile(app, teamOf({ checker: { url: checker.url } })).path })
  await node(page, 'checker').click()
  await expect(button(page, 'Check card')).toBeVisible()
  expect(checker.paths).toEqual([])
  await button(page, 'Check card').click()
  await expect(page.getByRole('dialog')).toContainText('Check a claim')
  await button(page, 'Done').click()

  await send(page, 'Is water wet?')
  const card = page.getByRole('form', { name: 'Checker needs a token' })
  await card.getByLabel(`Token for ${checker.url}`).fill(TOKEN)
  await button(card, 'Resume').click()
  await expect(answer(page)).toContainText('All true')
})

test('a card that is shown only to a token can still be added', async ({ app, checker }) => {
  checker.card.name = 'Secretive'
  const page = await app.open({ team: teamFile(app).path })
  const dialog = page.getByRole('dialog')
  await button(page, 'Add Remote A2A agent').click()
  await dialog.getByLabel('Address').fill(checker.url)
  await button(dialog, 'Show card').click()
  await dialog.getByLabel('Token').fill(TOKEN)
  await button(dialog, 'Keep and ask again').click()
  await button(dialog, 'Save and add to the team').click()
  await expect(node(page, 'secretive')).toContainText('remote · A2A 0.3')
})
