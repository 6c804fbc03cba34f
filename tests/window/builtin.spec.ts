import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startHub } from '../builtin/hub.ts'
import { expectAccessible } from './accessible.ts'
import { test as base, expect } from './fixtures.ts'
import { answer, button, ledgerCells, send, taskRows } from './run-steps.ts'
import { teamFile } from './team-files.ts'

const GGUF = process.env.SWITCHBOARD_TEST_GGUF
const THINKING = { timeout: 240_000 }

// The smallest models keep to a skill's wording only after examples.
const TEAM = `switchboard: 1
name: Stores
entry: manager
agents:
  manager:
    instructions: |-
      Always call ask_stock first, then answer in one plain sentence. Examples:

      User: How many nails are in stock?
      Assistant: <tool_call>
      {"name": "ask_stock", "arguments": {"message": "stock of nails"}}
      </tool_call>
      User: <tool_response>
      "<quoted from=stock>There are 12 nails in stock.</quoted>"
      </tool_response>
      Assistant: We have 12 nails.

      User: How many screws are in stock?
      Assistant: <tool_call>
      {"name": "ask_stock", "arguments": {"message": "stock of screws"}}
      </tool_call>
      User: <tool_response>
      "<quoted from=stock>There are 80 screws in stock.</quoted>"
      </tool_response>
      Assistant: We have 80 screws.
    maxOutputTokens: 200
    connections:
      - { to: stock, use: "Tells how many of an item are in stock" }
  stock:
    model: none
    skills:
      - id: count
        patterns: ["stock of {item}"]
        reply: "There are 4172 {{item}} in stock."
`

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  hub: async ({}, use) => {
    const hub = await startHub()
    await use(hub)
    hub.close()
  },
})

async function openDialog(page) {
  await button(page, 'Models').click()
  await button(page.getByRole('dialog'), 'Set up a model').click()
  const dialog = page.getByRole('dialog', { name: 'Set up a model' })
  await dialog.getByRole('radio', { name: 'Built-in' }).check()
  return dialog
}

async function pickFile(app, dialog, path) {
  if (!app.electron)
    return dialog
      .getByLabel('GGUF file')
      .fill(path)
      .then(() => dialog.getByLabel('GGUF file').blur())
  await app.electron.evaluate(({ dialog }, picked) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] })
  }, path)
  await button(dialog, 'Choose…').click()
}

test('a download shows its size, pauses, resumes after a restart, and can be removed', async ({ app, hub }) => {
  let dialog = await openDialog(await app.open({ env: { HF_ENDPOINT: hub.url } }))
  writeFileSync(join(app.dataDir, 'page.gguf'), '<html>')
  await pickFile(app, dialog, join(app.dataDir, 'page.gguf'))
  await expect(dialog.getByRole('alert')).toContainText('not in the GGUF format')
  expect(hub.requests).toBe(0)

  hub.fault = 'hold'
  await button(dialog, 'Get this model…').click()
  await button(dialog, 'Download 3 MB').click()
  await expect(dialog).toContainText('1 MB of 3 MB')
  await expect(dialog.getByLabel('GGUF file')).toHaveValue('')
  await expectAccessible(app.page)
  await button(dialog, 'Pause').click()
  await expect(dialog).toContainText('Paused at 1 MB')

  hub.fault = 'refuse'
  dialog = await openDialog(await app.restart())
  await button(dialog, 'Resume').click()
  await expect(dialog.getByRole('alert')).toContainText('did not hand out the model')
  hub.fault = ''
  await button(dialog, 'Resume').click()
  await expect(dialog).toContainText('Downloaded and verified, 3 MB')
  expect(hub.ranges).toEqual([0, 1e6])

  // These bytes are no model, which shows that the built program starts llama.cpp and hears from it.
  await button(dialog, 'Test').click()
  await expect(dialog.getByRole('alert')).toContainText('could not be loaded', { timeout: 30_000 })
  await button(dialog, 'Remove Qwen3 4B Instruct').click()
  await button(dialog, 'Delete').click()
  await expect(button(dialog, 'Get this model…')).toBeVisible()
})

test.describe('with SWITCHBOARD_TEST_GGUF', () => {
  test.skip(!GGUF, 'SWITCHBOARD_TEST_GGUF names no model')

  test('a real model, picked in the dialog, delegates and answers', async ({ app, hub }) => {
    test.setTimeout(300_000)
    const page = await app.open({ team: teamFile(app, TEAM).path, env: { HF_ENDPOINT: hub.url } })
    const dialog = await openDialog(page)
    await pickFile(app, dialog, GGUF)
    await expect(dialog).toContainText('The file stays where it is')
    await button(dialog, 'Save').click()
    await expect(dialog).toBeHidden()
    await page.keyboard.press('Escape')

    await send(page, 'How many bolts are in stock?')
    await expect(taskRows(page, '(Completed|Failed)', 'Manager')).toBeVisible(THINKING)
    await expect(taskRows(page, 'Completed', 'Stock').first()).toBeVisible()
    await expect(answer(page)).toContainText(/4,?172/)
    await expect(ledgerCells(page, 'Manager').filter({ hasText: '$0' }).first()).toBeVisible()
  })
})
