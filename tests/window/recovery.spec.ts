import { once } from 'node:events'
import { join } from 'node:path'
import { damage } from '../crash/damage.ts'
import { startModelServer } from '../support/model-server.ts'
import { inspector, node } from './canvas-steps.ts'
import { expect, test } from './fixtures.ts'
import { hostKind } from './hosts.ts'
import { answer, button, promptBox, send } from './run-steps.ts'
import { teamFile } from './team-files.ts'

test.skip(hostKind !== 'electron', 'needs Electron')

test('a crash of the page or the program loses nothing, and a damaged database is told of', async ({ app }) => {
  const held = Promise.withResolvers<void>()
  const server = await startModelServer(() => ({ text: 'Thinking it over', until: held.promise }))
  const team = { switchboard: 1, name: 'Slow', models: { slow: server.model }, agents: { a: { model: 'slow' } } }
  const file = teamFile(app, JSON.stringify(team))
  let page = await app.open({ team: file.path })
  await send(page, 'Think')
  await expect(page.getByText('Thinking it over').first()).toBeVisible()
  await promptBox(page).fill('Half a thought')
  await node(page, 'a').click()
  // The edit is still unsaved at the crash, however slow this machine is: the page's timers no longer fire.
  await inspector(page).getByLabel('Name').selectText()
  await page.evaluate(() => Object.assign(window, { setTimeout: () => 0 }) && null)
  await page.keyboard.insertText('Ponderer')
  await expect(node(page, 'a')).toContainText('Ponderer')
  expect(file.doc().agents.a.name).toBeUndefined()

  const pid = await app.electron.evaluate(({ webContents }) => webContents.getAllWebContents()[0].getOSProcessId())
  process.kill(pid, 'SIGKILL')
  await expect.poll(() => file.doc().agents.a.name).toBe('Ponderer')
  // Playwright does not return to a page that has crashed.
  const shown = () =>
    app.electron.evaluate(({ webContents }) =>
      webContents
        .getAllWebContents()[0]
        .executeJavaScript(`document.body.innerText + document.querySelector('[data-composer]')?.value`),
    )
  await expect.poll(shown).toMatch(/Thinking it over.*Half a thought$/s)
  expect(server.requests).toHaveLength(1)

  const program = app.electron.process()
  process.kill(await app.electron.evaluate(() => process.pid), 'SIGKILL')
  await once(program, 'exit')
  held.resolve()
  page = await app.restart()
  await expect(page.getByText('was cut off. It may have been billed, so its cost is estimated')).toBeVisible()
  await button(page, 'Resume').click()
  await expect(answer(page)).toContainText('Thinking it over')
  await expect.poll(() => server.bills).toHaveLength(1)
  await expect(button(page, 'Send')).toBeVisible()
  server.close()

  damage(join(app.dataDir, 'switchboard.db'))
  await expect(page.getByRole('alert').filter({ hasText: 'Switchboard has stopped' })).toContainText('restore a backup')
})
