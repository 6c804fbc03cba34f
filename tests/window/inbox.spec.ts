import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { outDir, root } from '../../scripts/out-dir.js'
import { expectAccessible } from './accessible.ts'
import { node } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import { answer, button, promptBox, send, taskRows, test, tree } from './run-steps.ts'
import { teamFile } from './team-files.ts'

const cli = (app, ...args) =>
  new Promise((done) =>
    execFile(process.execPath, [join(outDir, 'main', 'cli.js'), ...args, '--data', app.dataDir], done),
  )

test('another team’s runs from the command line are announced, and answered in the Inbox', async ({ app, serve }) => {
  const server = await serve(({ system, results, tools }) => {
    if (results.length > 0) return { text: `Heard ${results.join(' ')}` }
    if (system.startsWith('ask')) return { calls: [['request_input', { question: 'Is <b>Monday</b> fine?' }]] }
    const write = tools.find((name) => name.includes('write'))
    return write
      ? { calls: [[write, { path: 'plan.md', content: '# Plan\n\nShip on Monday.' }]] }
      : { text: 'Paid for' }
  })
  const team = {
    switchboard: 1,
    name: 'Back office',
    models: { m: server.model, locked: { ...server.model, apiKeyEnv: 'INBOX_TEST_KEY' } },
    tools: { notes: { kind: 'folder', path: 'notes' } },
    agents: {
      booker: { model: 'm', instructions: 'ask' },
      scribe: { model: 'm', tools: ['notes'] },
      writer: { model: 'locked', wallet: { budget: 0 } },
    },
  }
  const { path, folder } = teamFile(app, JSON.stringify(team))
  mkdirSync(join(folder, 'notes'))
  const page = await app.open()
  await expect(button(page, 'Inbox')).toBeVisible()
  await app.electron?.evaluate(({ BrowserWindow, Notification }) => {
    globalThis.notified = []
    BrowserWindow.getAllWindows()[0].isFocused = () => false
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      globalThis.notified.push(this)
    }
  })

  await cli(app, 'run', path, 'Book the review', '--agent', 'booker', '--trust')
  await expect(button(page, 'Inbox 1')).toBeVisible()
  if (app.electron) {
    const notified = () =>
      app.electron.evaluate(() => globalThis.notified.map(({ title, body }) => `${title}: ${body}`))
    await expect.poll(notified).toEqual([expect.stringMatching(/^Booker asks: Back office: Is .b.Monday/)])
    await app.electron.evaluate(() => globalThis.notified[0].emit('click'))
  } else await button(page, 'Inbox 1').click()
  const inbox = page.getByRole('dialog', { name: 'Inbox' })
  await expect(inbox).toContainText('Is <b>Monday</b> fine?')

  await cli(app, 'run', path, 'Write down the plan', '--agent', 'scribe')
  await cli(app, 'run', path, 'Draft the minutes', '--agent', 'writer')
  await expect(inbox.getByRole('article')).toHaveCount(3)
  await expect(inbox.getByRole('definition')).toHaveText(['plan.md', /Ship on Monday/])
  await expectAccessible(page)

  await inbox.getByLabel('Key for').fill('sk-test')
  await button(inbox, 'Resume').click()
  await expect(button(inbox, 'Top up and go on')).toBeVisible()

  await button(inbox, 'Edit').click()
  await inbox.getByLabel('Edited arguments').fill('{"path": "plan.md", "content": }')
  await expect(inbox.getByRole('alert')).toContainText('not valid JSON')
  await expect(button(inbox, 'Approve edit')).toBeDisabled()
  await inbox.getByLabel('Edited arguments').fill('{"path": "plan.md", "content": "Ship on Friday."}')
  await button(inbox, 'Approve edit').click()
  await button(inbox, 'Top up and go on').click()
  await expect(inbox.getByRole('article')).toHaveCount(1)
  await expect(() => expect(readFileSync(join(folder, 'notes', 'plan.md'), 'utf8')).toBe('Ship on Friday.')).toPass()

  await inbox.getByLabel('Your answer').fill('Yes')
  await button(inbox, 'Open run').click()
  await expect(button(page, 'Team: Back office')).toBeVisible()
  await expect(inbox).toBeHidden()
  await button(page, 'Answer').click()
  await expect(answer(page)).toContainText('Heard Yes')
  await expect(button(page, 'Inbox')).toBeVisible()

  await page.getByRole('tab', { name: 'History' }).click()
  await page.getByRole('button', { name: /^Write down the plan/ }).click()
  await expect(tree(page).getByRole('listitem').last()).toContainText('write')

  await node(page, 'writer').click({ button: 'right' })
  await page.getByRole('menuitem', { name: /alone/ }).click()
  await expect(page.getByText('Writer alone', { exact: true })).toBeVisible()
  await send(page, 'Once more')
  await expect(taskRows(page, 'Completed', 'Writer')).toBeVisible()
  await button(page, 'Ask the whole team again').click()
  await expect(page.getByText('Writer alone', { exact: true })).toBeHidden()
})

const REPORTER = `export default ({ text }, { artifact }) => {
  const file = (filename, mediaType, text) => ({ filename, mediaType, raw: btoa(text) })
  const url = 'https://example.org/qubits'
  if (text === 'rows') return { data: { verdict: 'Revise', faults: [{ page: 3, fault: 'No source' }] } }
  artifact({ parts: [
    { data: { findings: [{ text: 'Error rates fell.', sources: [url] }], sources: [{ url, title: 'Qubits that last' }], searched: true } },
    file('page.html', 'text/html', '<h1>Not a heading</h1>'),
    { url: 'http://127.0.0.1:1/far.png', filename: 'far.png', mediaType: 'image/png' },
  ] })
}`

test('files are attached, previewed and saved, and data reads as prose does', async ({ app }) => {
  const skills = [{ id: 'report', patterns: ['{text}'], module: 'report.mjs' }]
  const file = teamFile(
    app,
    JSON.stringify({ switchboard: 1, name: 'Files', agents: { a: { model: 'none', skills } } }),
  )
  writeFileSync(join(file.folder, 'report.mjs'), REPORTER)
  await cli(app, 'run', file.path, 'rows', '--trust')
  const page = await app.open({ team: file.path })
  await expect(answer(page).getByRole('cell')).toHaveText(['3', 'No source'])

  const picture = join(root, 'resources', 'icon.png')
  const choosing = page.waitForEvent('filechooser')
  await button(page, 'Attach').click()
  await (await choosing).setFiles(picture)
  await promptBox(page).evaluate((box) => {
    const holding = (...files) => {
      const transfer = new DataTransfer()
      for (const file of files) transfer.items.add(file)
      return transfer
    }
    const clipboardData = holding(new File(['# Notes\n\nCafé, **soon**'], 'notes.md'), new File([], 'empty.txt'))
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
    const dataTransfer = holding(new File([new Uint8Array(23 * 2 ** 20)], 'film.mov'), new File(['a,b'], 'rows.csv'))
    box.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }))
  })
  await expect(page.getByRole('alert')).toHaveText('film.mov is larger than 22 MB, the limit for a file.')
  await expect(button(page, 'empty.txt 0 B')).toBeVisible()
  await button(page, 'Remove empty.txt').click()
  await send(page, 'Report on these')

  await expect(page.getByRole('list', { name: 'Attached files' })).toBeHidden()
  await expect(page.getByRole('list', { name: 'Files' }).first().getByRole('button')).toHaveText([
    /icon/,
    /notes/,
    /rows/,
  ])
  await expect(page.getByRole('list', { name: 'Findings' })).toHaveText('Error rates fell. [1]')
  await expect(page.getByRole('link', { name: 'Qubits that last' })).toHaveAttribute('href', /example.org/)
  await expectAccessible(page)

  const preview = page.getByRole('dialog')
  const open = async (name) => {
    await page.keyboard.press('Escape')
    await page.getByRole('button', { name: new RegExp(`^${name}`) }).click()
  }
  await open('notes.md')
  await expect(preview.getByRole('heading', { name: 'Notes', exact: true })).toBeVisible()
  await expect(preview).toContainText('Café, soon')
  await expectAccessible(page)
  await open('page.html')
  await expect(preview).toContainText('<h1>Not a heading</h1>')
  // Were it fetched, the page's policy would log an error, which fails the test.
  await open('far.png')
  await expect(preview).toContainText('has not fetched it')
  await open('icon.png')
  await expect(preview.getByRole('img', { name: 'icon.png' })).not.toHaveJSProperty('naturalWidth', 0)

  const saved = join(app.dataDir, 'saved.png')
  await app.electron?.evaluate(({ session }, path) => {
    session.defaultSession.once('will-download', (_, item) => item.setSavePath(path))
  }, saved)
  if (!app.electron) page.once('download', (download) => download.saveAs(saved))
  await button(preview, 'Save').click()
  await expect(() => expect(readFileSync(saved).equals(readFileSync(picture))).toBe(true)).toPass()
})
