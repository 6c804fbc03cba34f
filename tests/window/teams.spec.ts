import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspector, newTeam, node, nodes, saved, teamMenu } from './canvas-steps.ts'
import { expect, test } from './fixtures.ts'
import { DESK, teamFile } from './team-files.ts'

async function rename(page, id, name) {
  await node(page, id).click()
  await inspector(page).getByLabel('Name').fill(name)
}

async function openFile(app, path) {
  const { page } = app
  await saved(page)
  await app.electron?.evaluate(({ dialog }, picked) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] })
  }, path)
  await teamMenu(page, 'Open a team file')
  if (!app.electron) {
    await page.getByLabel('Path').fill(path)
    await page.keyboard.press('Enter')
  }
}

async function openModuleTeam(app) {
  const file = teamFile(app, DESK.replace('reply: "Hello, {{name}}"', 'module: greet.js'))
  writeFileSync(join(file.folder, 'greet.js'), "export default () => 'Hello'\n")
  await app.open()
  await openFile(app, file.path)
  return app.page
}

test('an edit adds its own line and leaves the rest of the file, comments and all', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await rename(page, 'greeter', 'Porter')
  await saved(page)
  expect(file.read()).toContain('    name: Porter\n')
  expect(file.read().replace('    name: Porter\n', '')).toBe(DESK)
})

test('the canvas follows outside edits, and keeps the last good team while the file is broken', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await expect(nodes(page)).toHaveCount(2)
  file.write(`${DESK}  clerk:\n    model: none\n    then: [greter]\n`)
  await expect(node(page, 'clerk').getByRole('img', { name: /Did you mean "greeter"/ })).toBeVisible()

  file.write(`${DESK}  clerk:\n    modle: none\n`)
  await expect(page.getByRole('alert')).toContainText(/Line 18.*modle.*model/)
  await expect(nodes(page)).toHaveCount(3)
  await expect(page.getByRole('button', { name: 'Add Writer' })).toBeDisabled()

  file.write(DESK)
  await expect(nodes(page)).toHaveCount(2)
  await saved(page)
  expect(file.read()).toBe(DESK)
})

test('an outside edit that overtakes an unsaved one is a choice, with the other one undo away', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await node(page, 'greeter').click()
  // A stopped clock holds the save back.
  await page.clock.install({ time: 0 })
  await page.clock.pauseAt(60_000)
  await inspector(page).getByLabel('Name').fill('Mine')
  file.write(`${DESK}    name: Theirs\n`)
  await page.clock.resume()
  await page.getByRole('button', { name: 'Use the file' }).click()
  await expect(node(page, 'greeter')).toContainText('Theirs')
  expect(file.doc().agents.greeter.name).toBe('Theirs')
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect.poll(() => file.doc().agents.greeter.name).toBe('Mine')
})

test('a failed save is shown, and can be tried again', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await expect(nodes(page)).toHaveCount(2)
  const away = `${file.folder}-away`
  renameSync(file.folder, away)
  await rename(page, 'greeter', 'Porter')
  await expect(page.getByRole('alert')).toContainText('Your edits are not saved')
  renameSync(away, file.folder)
  await page.getByRole('button', { name: 'Retry' }).click()
  await saved(page)
  expect(file.doc().agents.greeter.name).toBe('Porter')
})

test('edits that could not be saved outlast a restart, even if the file has changed since', async ({ app }) => {
  const file = teamFile(app)
  let page = await app.open({ team: file.path })
  test.skip(!app.electron, 'Each Chromium starts with empty storage')
  await expect(nodes(page)).toHaveCount(2)
  const away = `${file.folder}-away`
  renameSync(file.folder, away)
  await rename(page, 'greeter', 'Mine')
  await expect(page.getByRole('alert')).toContainText('Your edits are not saved')
  await app.close()
  renameSync(away, file.folder)
  file.write(`${DESK}    name: Theirs\n`)
  page = await app.restart()
  await page.getByRole('button', { name: 'Keep my edits' }).click()
  await expect.poll(() => file.doc().agents.greeter.name).toBe('Mine')
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect.poll(() => file.doc().agents.greeter.name).toBe('Theirs')
})

test('a team that loads a module waits for consent, which then lasts', async ({ app }) => {
  let page = await openModuleTeam(app)
  await expect(page.getByRole('dialog')).toContainText('greet.js')
  await page.getByRole('button', { name: 'Not now' }).click()

  await rename(page, 'greeter', 'Porter')
  await saved(page)
  await page.getByRole('button', { name: 'Review', exact: true }).click()
  await page.getByRole('button', { name: 'Agree' }).click()
  await expect(page.getByText('This team needs your consent')).toBeHidden()

  page = await app.restart()
  await expect(nodes(page)).toHaveCount(2)
  await expect(page.getByText('This team needs your consent')).toBeHidden()
})

test('deleting an agent and undoing that is no consent to its module', async ({ app }) => {
  const page = await openModuleTeam(app)
  await page.getByRole('button', { name: 'Not now' }).click()
  await node(page, 'greeter').click()
  await page.keyboard.press('Delete')
  await saved(page)
  await page.getByRole('button', { name: 'Undo' }).click()
  await saved(page)
  await expect(page.getByText('This team needs your consent')).toBeVisible()
})

test('teams are switched, renamed, taken off the list and opened again', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await page.getByRole('button', { name: 'Team settings' }).click()
  await page.getByRole('dialog').getByLabel('Name').fill('Lobby')
  await page.getByRole('dialog').getByLabel('Cost').fill('0.5')
  await page.getByRole('button', { name: 'Done' }).click()
  await newTeam(page, 'Second')
  expect(file.doc()).toMatchObject({ name: 'Lobby', id: 'desk', limits: { runCost: 0.5 } })
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled()

  await teamMenu(page, 'Lobby')
  await expect(nodes(page)).toHaveCount(2)
  await teamMenu(page, 'Remove from this list')
  await expect(node(page, 'greeter')).toBeHidden()
  await page.getByRole('button', { name: /^Team:/ }).click()
  await expect(page.getByRole('menuitem', { name: 'Second' })).toBeVisible()
  await expect(page.getByRole('menuitem', { name: 'Lobby' })).toBeHidden()

  await page.keyboard.press('Escape')
  await openFile(app, file.path)
  await expect(node(page, 'greeter')).toBeVisible()
})
