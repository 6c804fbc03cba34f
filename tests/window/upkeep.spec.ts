import { once } from 'node:events'
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { node, nodes, saved, teamMenu } from './canvas-steps.ts'
import { expect, test } from './fixtures.ts'
import { answer, button, send, showTab } from './run-steps.ts'
import { DESK, teamFile } from './team-files.ts'

test('a deleted agent comes back from the history, and pruned envelopes from a backup', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  const dialog = page.getByRole('dialog', { name: /./ })
  await node(page, 'greeter').click()
  await page.keyboard.press('Delete')
  await expect(nodes(page)).toHaveCount(1)
  await saved(page)
  await teamMenu(page, 'Version history')
  await expect(dialog.getByRole('region', { name: 'Difference' }).locator('del').last()).toContainText('greeter')
  await expect(dialog.getByRole('listitem').first()).toContainText('Removed agent greeter')
  await dialog.getByRole('button', { name: /First seen/ }).click()
  await button(dialog, 'Restore this version').click()
  await expect(nodes(page)).toHaveCount(2)
  expect(file.read()).toBe(DESK)

  await send(page, 'greet Ada')
  await expect(answer(page)).toContainText('Hello, Ada')
  const folder = mkdtempSync(join(tmpdir(), 'switchboard-'))
  const backup = join(folder, 'desk.backup')
  await app.electron?.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] })
  }, backup)
  async function openDataFolder() {
    await teamMenu(page, 'Data folder')
    if (!app.electron) await dialog.getByLabel('Backup file').fill(backup)
  }
  await openDataFolder()
  await button(dialog, 'Back up…').click()
  await expect(dialog).toContainText('Saved 1 run')
  await dialog.getByLabel('Older than').fill('0')
  await button(dialog, 'Preview').click()
  await button(dialog, 'Prune for good').click()
  await expect(dialog).toContainText(/Pruned \d+ envelopes/)
  await button(dialog, 'Close').click()
  await expect(answer(page)).toContainText('Hello, Ada')
  await showTab(page, 'Wire')
  await expect(page.getByText('This run’s envelopes were pruned')).toBeVisible()

  await openDataFolder()
  await button(dialog, 'Restore…').click()
  // The test starts the app again itself, so that it can drive it. The app only leaves word that it would have.
  const relaunched = join(folder, 'relaunched')
  await app.electron?.evaluate(({ app }, path) => {
    app.relaunch = () => process.getBuiltinModule('node:fs').writeFileSync(path, '')
  }, relaunched)
  const ended = app.electron && once(app.electron.process(), 'exit')
  await button(dialog, 'Restore').click()
  if (ended) {
    await ended
    expect(existsSync(relaunched)).toBe(true)
    await app.restart()
  }
  await expect(app.page.getByText('What it replaced is in').first()).toBeVisible()
  rmSync(folder, { recursive: true })
})
