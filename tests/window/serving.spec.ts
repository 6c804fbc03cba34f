import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Page } from '@playwright/test'
import { expectAccessible } from './accessible.ts'
import { choose, inspector, newTeam, node, saved } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import { hostKind } from './hosts.ts'
import { answer, button, ledgerCells, promptBox, send, showTab, test } from './run-steps.ts'
import { DESK, teamFile } from './team-files.ts'

const servingSwitch = (page: Page) => page.getByRole('switch', { name: 'Serve to outside callers' })
const shown = (page: Page, label: string) => page.getByRole('figure', { name: label, exact: true }).locator('code')

/** Serves on a free port, unless the host already does, and adds the caller "acme". */
async function serveToAcme(page: Page, budget = '5') {
  const dialog = page.getByRole('dialog')
  await servingSwitch(page).click()
  if (hostKind === 'electron') {
    await dialog.getByLabel('Port', { exact: true }).fill('0')
    await button(dialog, 'Start serving').click()
  }
  const url = await shown(page, 'Address').innerText()
  await button(dialog, 'Add a caller').click()
  await dialog.getByLabel('Name').fill('acme')
  await dialog.getByLabel('Daily budget').fill(budget)
  await button(dialog, 'Make a token').click()
  const token = await shown(page, 'Token').innerText()
  await button(dialog, 'Done').click()
  await expect(dialog.getByRole('listitem', { name: 'acme' })).toContainText('today')
  await button(dialog, 'Done').click()

  function call(agent: string, text: string): Promise<Response> {
    const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }] }
    return fetch(new URL(`/agents/${agent}/a2a`, url), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'a2a-version': '1.0' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } }),
    })
  }
  return { url, token, call }
}

test('the curl line shown works each time, and the call appears under its caller’s name', async ({ app }) => {
  const file = teamFile(app, `${DESK}prompts: ["greet O'Hara $HOME"]\n`)
  const before = file.read()
  const page = await app.open({ team: file.path })
  const { token } = await serveToAcme(page)
  await node(page, 'manager').click()
  const card = await fetch(await shown(page, 'Agent card').innerText())
  expect(await card.json()).toMatchObject({ name: 'Manager' })

  const line = await shown(page, 'curl line').innerText()
  const env = { PATH: process.env.PATH, TOKEN: token }
  const curl = async () => JSON.parse((await promisify(execFile)('bash', ['-c', line], { env })).stdout).result.task
  const [first, second] = [await curl(), await curl()]
  expect(first.artifacts[0].parts[0].text).toBe("Hello, O'Hara $HOME")
  expect(second.id).not.toBe(first.id)

  await expect(node(page, 'caller:acme')).toBeInViewport({ ratio: 0.99 })
  await expect(page.locator('[data-edge="prompt:caller:acme>manager"]')).toHaveText(/^\d+$/)
  await choose(page.getByRole('main'), 'Rows', 'By caller')
  await choose(page.getByRole('main'), 'Runs counted', 'All time')
  await expect(ledgerCells(page, 'acme').last()).toContainText('today')
  await expect(page.getByText(/^Skills answered \d+ requests with no model/)).toBeVisible()
  await shown(page, 'curl line').scrollIntoViewIfNeeded()
  await expectAccessible(page)
  await showTab(page, 'History')
  await page
    .getByRole('button', { name: /Call from acme greet/ })
    .first()
    .click()
  await expect(page.getByRole('heading', { name: 'Call from acme' })).toBeVisible()
  expect(file.read()).toBe(before)

  await send(page, 'greet Ada')
  await expect(answer(page)).toContainText('Hello, Ada')
  await expect(page.getByRole('article', { name: 'Earlier turn' })).toHaveCount(0)
})

test('a stream of calls leaves the user’s run alone, and one that waits for them stays in reach', async ({ app }) => {
  test.skip(hostKind !== 'electron', '`serve` takes no team that awaits consent')
  const guarded =
    '  signer:\n    model: none\n    approve: true\n    skills: [{ id: s, patterns: [sign], reply: Signed }]\n'
  const asker = '  asker:\n    model: none\n    skills: [{ id: a, patterns: [book], module: ask.mjs }]\n'
  const { path, folder } = teamFile(app, DESK + guarded + asker)
  writeFileSync(join(folder, 'ask.mjs'), `export default (_, { ask }) => ask('Which day?')`)
  const page = await app.open({ team: path })
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Agree/ })
    .click()
  const { call } = await serveToAcme(page)
  await send(page, 'greet Ada')
  await expect(answer(page)).toContainText('Hello, Ada')
  await promptBox(page).fill('half a thought')

  await (await call('asker', 'book')).json()
  const signing = call('signer', 'sign')
  await expect(button(page, 'Inbox 1')).toBeVisible()
  for (let n = 0; n < 40; n++) await (await call('greeter', `greet ${n}`)).json()
  await expect(page.locator('[data-edge="prompt:caller:acme>greeter"]')).toBeVisible()
  await expect(answer(page)).toContainText('Hello, Ada')

  await expect(node(page, 'caller:acme')).toContainText('Needs you')
  await button(page, 'Inbox 1').click()
  await expect(page.getByRole('dialog')).toContainText('call from acme')
  await expect(page.getByRole('dialog')).not.toContainText('Which day?')
  await button(page, '1 question for outside callers').click()
  await expect(page.getByRole('form', { name: 'Asker asks acme' })).toContainText('Which day?')
  await expectAccessible(page)
  await button(page.getByRole('article', { name: /: sign$/ }), 'Open run').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(button(page, 'Approve')).toBeVisible()
  await expectAccessible(page)
  await button(page, 'Approve').click()
  await expect(answer(page)).toContainText('Signed')
  await expect(node(page, 'caller:acme')).not.toContainText('Needs you')
  await expect(promptBox(page)).toHaveValue('half a thought')
  expect((await signing).ok).toBe(true)
})

test('a call past its caller’s budget goes on once the budget is raised', async ({ app, serve }) => {
  const server = await serve(() => ({ text: 'Paid for' }))
  const team = { switchboard: 1, name: 'Paid', models: { m: server.model }, agents: { writer: { model: 'm' } } }
  const page = await app.open({ team: teamFile(app, JSON.stringify(team)).path })
  const { call } = await serveToAcme(page, '0.001')
  const writing = call('writer', 'write')
  await page.getByLabel('New daily budget for acme').fill('3')
  expect(server.requests).toHaveLength(0)
  await button(page, 'Raise and go on').click()
  await expect(answer(page)).toContainText('Paid for')
  await writing
  await page.getByRole('button', { name: /^Serving on/ }).click()
  await expect(page.getByRole('listitem', { name: 'acme' })).toContainText(/\$0\.0\d+ of \$3\.00 today/)
})

test('hiding an agent, narrowing a caller and revoking it each shut the door', async ({ app }) => {
  const page = await app.open({ team: teamFile(app).path })
  const { call } = await serveToAcme(page)
  const greets = async (agent: string) => (await (await call(agent, 'greet Bo')).text()).includes('Hello, Bo')
  expect(await greets('greeter')).toBe(true)
  await node(page, 'greeter').click()
  await inspector(page).getByRole('switch', { name: 'Exposed' }).click()
  await saved(page)
  await expect.poll(() => greets('greeter')).toBe(false)
  expect(await greets('manager')).toBe(true)

  const dialog = page.getByRole('dialog')
  await button(inspector(page), 'Callers…').click()
  await button(dialog, 'Change').click()
  await dialog.getByRole('switch', { name: 'Every exposed agent' }).click()
  await button(dialog, 'Save').click()
  await expect(dialog.getByRole('alert')).toContainText('at least one agent')
  await dialog.getByRole('checkbox', { name: 'Greeter' }).check()
  await expectAccessible(page)
  await button(dialog, 'Save').click()
  await expect(dialog.getByRole('listitem', { name: 'acme' })).toContainText('greeter')
  expect(await greets('manager')).toBe(false)
  await expectAccessible(page)

  await button(dialog, 'Revoke…').click()
  await button(dialog, 'Revoke').click()
  await expect(dialog.getByRole('listitem', { name: 'acme' })).toContainText('Revoked')
  expect((await call('manager', 'greet Bo')).status).toBe(401)
})

test('the switch is off at first, names another team that is served, and stops the server', async ({ app }) => {
  test.skip(hostKind !== 'electron', 'The command line owns the server that a browser is shown from')
  const page = await app.open({ team: teamFile(app).path })
  await expect(servingSwitch(page)).not.toBeChecked()
  const { url } = await serveToAcme(page)
  await expect(button(page, `Serving on ${new URL(url).host}`)).toBeVisible()
  await newTeam(page, 'Other')
  await expect(page.getByRole('button', { name: /^Serving another team, Desk,/ })).toBeVisible()
  await servingSwitch(page).click()
  await expect(button(page, 'Not serving')).toBeVisible()
  await expect(fetch(url)).rejects.toThrow()
})
