import { expectAccessible } from './accessible.ts'
import { choose, clickEdge, edgeLabel, node, nodes, saved } from './canvas-steps.ts'
import { expect } from './fixtures.ts'
import { answer, button, promptBox, send, showTab, taskRows, test, tree } from './run-steps.ts'
import { teamFile } from './team-files.ts'

test('a message is held and edited, a failure retried, the run forked onto another model, and replayed', async ({
  app,
  serve,
}) => {
  let isWriterDown = true
  const server = await serve(({ system, prompt, results, tools, body }) => {
    if (system.startsWith('Research')) return { text: `Notes on ${prompt}` }
    if (system.startsWith('Write'))
      return isWriterDown ? { error: { status: 400, message: 'Out of ink' } } : { text: `Report by ${body.model}` }
    if (results.length > 0) return { text: results.join(' ') }
    return { calls: [[tools.find((name) => name.includes('researcher')), { message: 'tides' }]] }
  })
  const team = {
    switchboard: 1,
    name: 'Newsroom',
    models: { big: server.model, cheap: { ...server.model, id: 'small-model' } },
    agents: {
      manager: { model: 'big', connections: ['researcher'], then: ['writer'] },
      researcher: { model: 'big', instructions: 'Research the topic.' },
      writer: { model: 'big', instructions: 'Write the report.' },
    },
  }
  const file = teamFile(app, JSON.stringify(team))
  const page = await app.open({ team: file.path })
  await page.setViewportSize({ width: 1280, height: 720 })
  await page.emulateMedia({ reducedMotion: 'reduce' })

  await clickEdge(page, 'manager', 'researcher')
  await page.getByRole('switch', { name: 'Pause before delivering' }).click()
  await expect(edgeLabel(page, 'manager', 'researcher').getByRole('img')).toBeVisible()
  await saved(page)
  expect(file.doc().agents.manager.connections).toEqual([{ to: 'researcher', pause: true }])

  await send(page, 'Report on the sea')
  const held = page.getByRole('form', { name: 'Deliver this message from Manager to Researcher?' })
  await expect(node(page, 'researcher')).toContainText('Message held for you')
  await button(held, 'Edit').click()
  await held.getByLabel('Edited message').fill('currents')
  await button(held, 'Deliver edit').click()

  await expect(button(page, 'Retry the run')).toBeVisible()
  isWriterDown = false
  await button(tree(page), 'Retry Writer').click()
  await expect(answer(page)).toContainText('Report by test-model')
  await expect(taskRows(page, 'Completed', 'Researcher')).toContainText(/currents.*reused/)

  const paidBefore = server.requests.length
  await node(page, 'writer').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Fork the run here' }).click()
  const dialog = page.getByRole('dialog', { name: 'Fork at Writer' })
  await expect(dialog.getByLabel('Message')).toHaveValue(/Notes on currents/)
  await choose(dialog, 'Model', /cheap/)
  await button(dialog, 'Fork and run').click()
  await expect(answer(page)).toContainText('Report by small-model')
  await expect(page.getByRole('note', { name: 'Origin' })).toContainText('at Writer, with another model')
  await expect(node(page, 'researcher')).toContainText('Reused')
  await showTab(page, 'Timeline')
  await button(page, 'an earlier run').click()
  await expect(page.getByRole('note', { name: 'Origin' })).toContainText('A retry')
  await button(page, 'an earlier run').click()
  await expect(taskRows(page, 'Failed', 'Writer')).toBeVisible()

  await node(page, 'researcher').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect(nodes(page)).toHaveCount(2)
  await button(page, 'Replay this run').click()
  const bar = page.getByRole('region', { name: 'Replay' })
  const scrubber = bar.getByRole('slider')
  await expect(scrubber).toBeFocused()
  await expect(button(bar, 'Play')).toBeVisible()
  await expect(node(page, 'researcher')).toContainText('Idle')
  for (let steps = 0; steps < 3; steps++) await scrubber.press('ArrowRight')
  await expect(bar).toContainText('Researcher waits for its message to be delivered')
  await expect(button(page, 'Deliver')).toHaveCount(0)
  await expect(promptBox(page)).toHaveCount(0)
  await showTab(page, 'Ledger')
  const calls = page.getByRole('table', { name: 'Costs up to this moment' }).locator('tfoot td').first()
  await expect(calls).toHaveText('1')
  await node(page, 'writer').click()
  await page.keyboard.press('Delete')
  await expect(nodes(page)).toHaveCount(3)
  await expectAccessible(page)

  await button(bar, 'Fork from here…').click()
  await button(page.getByRole('dialog', { name: 'Fork at Researcher' }), 'Cancel').click()
  await choose(bar, 'Speed', '16×')
  await button(bar, 'Play').click()
  await expect(node(page, 'writer')).toContainText('Failed')
  await scrubber.press('Home')
  await expect(calls).toHaveText('0')
  await scrubber.press('Escape')
  await expect(nodes(page)).toHaveCount(2)
  await expect(taskRows(page, 'Failed', 'Writer')).toBeVisible()
  expect(server.requests.slice(paidBefore).map(({ body }) => body.model)).toEqual(['small-model'])
})
