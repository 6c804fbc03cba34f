import { expectAccessible } from './accessible.ts'
import {
  canvas,
  choose,
  clickEdge,
  connect,
  dragAgent,
  drawEdge,
  edge,
  edgeLabel,
  edges,
  inspector,
  newTeam,
  node,
  nodes,
  saved,
} from './canvas-steps.ts'
import { expect, test } from './fixtures.ts'
import { DESK, teamFile } from './team-files.ts'

const placeOf = (page, id) => node(page, id).evaluate((element) => element.style.transform)

async function move(page, id, dx, dy) {
  const { x, y } = await node(page, id).boundingBox()
  await page.mouse.move(x + 60, y + 20)
  await page.mouse.down()
  await page.mouse.move(x + 60 + dx, y + 20 + dy, { steps: 6 })
  await page.mouse.up()
}

test('a team that is dragged together and wired is there after a restart', async ({ app }) => {
  let page = await app.open()
  await newTeam(page, 'Newsroom')
  await dragAgent(page, 'Manager', { x: 130, y: 260 })
  await dragAgent(page, 'Writer', { x: 440, y: 160 })
  await dragAgent(page, 'Reviewer', { x: 750, y: 300 })
  await expect(node(page, 'manager')).toContainText('Entry')
  await connect(page, 'manager', 'writer')
  await connect(page, 'writer', 'reviewer', 'then')

  await drawEdge(page, 'reviewer', 'writer', 'then')
  await expect(page.getByText(/a loop that never ends/).first()).toBeVisible()
  await drawEdge(page, 'manager', 'writer')
  await expect(page.getByText('Manager can already delegate to Writer.').first()).toBeVisible()
  await drawEdge(page, 'manager', 'manager')
  await expect(page.getByText(/cannot hand work to itself/).first()).toBeVisible()

  await clickEdge(page, 'manager', 'writer')
  await expect(page.getByRole('tab', { name: 'Wire' })).toHaveAttribute('aria-selected', 'true')
  await inspector(page).getByLabel('Note').fill('Drafts')
  await clickEdge(page, 'writer', 'reviewer', 'then')
  await inspector(page).getByLabel('For each').fill('rows')
  await node(page, 'writer').click()
  const place = await placeOf(page, 'writer')
  await inspector(page).getByLabel('Name').fill('Scribe')
  // Quitting must not lose the last keystrokes. Chromium is closed without a word to its page, so it has to wait.
  if (!app.electron) await saved(page)

  page = await app.restart()
  await expect(node(page, 'writer')).toContainText('Scribe')
  await expect(edges(page)).toHaveCount(2)
  await expect(edgeLabel(page, 'manager', 'writer')).toHaveText('Drafts')
  await expect(edgeLabel(page, 'writer', 'reviewer', 'then')).toHaveText('each rows')
  expect(await placeOf(page, 'writer')).toBe(place)
  await saved(page)
})

test('a drag, a burst of typing and a delete are each one undo step', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  const before = file.doc()
  const place = await placeOf(page, 'greeter')
  await move(page, 'greeter', -20, 120)
  await node(page, 'greeter').click()
  await inspector(page).getByLabel('Description').pressSequentially('Says hello')
  await node(page, 'greeter').click()
  await page.keyboard.press('Delete')
  await saved(page)
  expect(file.doc().agents).toEqual({ manager: { model: 'none' } })

  await page.keyboard.press('ControlOrMeta+z')
  await expect(node(page, 'greeter')).toContainText('Says hello')
  await expect(edges(page)).toHaveCount(1)
  await page.keyboard.press('ControlOrMeta+z')
  await expect(node(page, 'greeter')).not.toContainText('Says')
  await page.keyboard.press('ControlOrMeta+z')
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled()
  expect(await placeOf(page, 'greeter')).toBe(place)
  await saved(page)
  expect(file.doc()).toEqual(before)
  await page.keyboard.press('ControlOrMeta+Shift+z')
  await expect.poll(() => placeOf(page, 'greeter')).not.toBe(place)
})

test('several agents are selected, copied with their edges, tidied and deleted', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await node(page, 'manager').click()
  await node(page, 'greeter').click({ modifiers: ['Shift'] })
  await expect(inspector(page)).toContainText('2 agents selected')
  await page.keyboard.press('ControlOrMeta+c')
  await page.keyboard.press('ControlOrMeta+v')
  await expect(edgeLabel(page, 'manager-2', 'greeter-2')).toHaveText('Greetings')

  await page.getByRole('button', { name: 'Tidy' }).click()
  await saved(page)
  const { agents } = file.doc()
  expect(agents['manager-2'].position[0]).toBe(agents.manager.position[0])
  await page.getByRole('button', { name: 'Minimap' }).click()
  await expect(page.locator('.react-flow__minimap-node')).toHaveCount(4)

  await node(page, 'greeter').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect(nodes(page)).toHaveCount(3)

  const { x, y, width, height } = await canvas(page).boundingBox()
  await page.keyboard.down('Shift')
  await page.mouse.move(x + 50, y + 50)
  await page.mouse.down()
  await page.mouse.move(x + width - 50, y + height - 130, { steps: 5 })
  await page.mouse.up()
  await page.keyboard.up('Shift')
  await expect(inspector(page)).toContainText('3 agents selected')
  await page.keyboard.press('Escape')
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('ControlOrMeta+x')
  await expect(page.getByText('Drag an agent here')).toBeVisible()
})

test('an invalid value is explained in place and never saved', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await node(page, 'greeter').click()
  const budget = inspector(page).getByLabel('Budget')
  await budget.pressSequentially('5000000')
  await expect(inspector(page)).toContainText('Give at most 1,000,000. Not saved.')
  await saved(page)
  expect(file.doc().agents.greeter.wallet).toBeUndefined()

  await budget.fill('2.50')
  await choose(inspector(page), 'Period', 'Each day')
  await inspector(page).getByRole('switch', { name: 'Needs approval' }).click()
  await saved(page)
  expect(file.doc().agents.greeter).toMatchObject({ wallet: { budget: 2.5, period: 'day' }, approve: true })
})

test('an agent, an edge and a skill are added without dragging', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await page.getByLabel('Search agents').fill('blank')
  await page.keyboard.press('Enter')
  await node(page, 'agent').press('Enter')
  await inspector(page).getByRole('button', { name: 'Add a connection' }).press('Enter')
  await page.getByRole('menuitem', { name: 'Greeter' }).press('Enter')
  await edge(page, 'agent', 'greeter').press('Enter')
  await choose(inspector(page), 'Kind', /^Then/)
  await inspector(page).getByLabel('Only when field').fill('late')
  await expect(edgeLabel(page, 'agent', 'greeter', 'then')).toHaveText('if late = true')

  await node(page, 'agent').press('Enter')
  await inspector(page).getByRole('button', { name: 'Add a skill' }).press('Enter')
  const dialog = page.getByRole('dialog', { name: 'New skill' })
  await dialog.getByLabel('Patterns').fill('echo {words')
  await dialog.getByLabel('Reply', { exact: true }).fill('{{words}}')
  await dialog.getByRole('button', { name: 'Save skill' }).click()
  await expect(dialog).toContainText('unbalanced braces')
  await dialog.getByLabel('Patterns').fill('echo {words}')
  await dialog.getByRole('button', { name: 'Save skill' }).click()
  await expect(node(page, 'agent')).toContainText('1 skill')
  await saved(page)
  expect(file.doc().agents.agent.skills).toEqual([{ id: 'skill', patterns: ['echo {words}'], reply: '{{words}}' }])
})

test('a run shows on nodes and edges, and nothing moves once it is over', async ({ app }) => {
  const page = await app.open({ team: teamFile(app, `${DESK}    approve: true\n`).path })
  const dots = canvas(page).locator('canvas')
  const stillness = async () => {
    await expect(dots).toBeHidden()
    await expect.poll(() => canvas(page).evaluate((element) => element.getAnimations({ subtree: true }).length)).toBe(0)
  }
  await page.getByRole('tabpanel', { name: 'Run' }).getByRole('textbox').fill('greet Ada')
  await page.keyboard.press('Enter')
  await expect(node(page, 'greeter')).toContainText('Needs your approval')
  await expect(node(page, 'manager')).toContainText('Waiting on 1')
  await stillness()

  const lefts = await dots.evaluateHandle((surface) => {
    const seen = []
    const pen = surface.getContext('2d')
    const arc = pen.arc.bind(pen)
    pen.arc = (x, ...rest) => seen.push(x) && arc(x, ...rest)
    return seen
  })
  await page.getByRole('button', { name: 'Approve', exact: true }).click()
  await expect(node(page, 'greeter')).toContainText(/Completed · .*Hello, Ada/)
  await expect(edgeLabel(page, 'manager', 'greeter')).toHaveText(/^Greetings\d+$/)
  // The answer travels back, towards the manager on the left.
  await expect.poll(() => lefts.evaluate((seen) => seen.at(-1) < seen[0])).toBe(true)
  await stillness()
})

test('a resized panel keeps its width', async ({ app }) => {
  const page = await app.open()
  const width = async () => Math.round((await canvas(page).boundingBox()).width)
  const before = await width()
  await page.getByRole('separator', { name: 'Resize the side panel' }).press('ArrowLeft')
  await expect.poll(width).toBeLessThan(before)
  const resized = await width()
  await page.reload()
  await expect.poll(width).toBe(resized)
})

test('canvas and inspector pass the accessibility checks, light and dark', async ({ app }) => {
  const file = teamFile(app)
  const page = await app.open({ team: file.path })
  await node(page, 'manager').click()
  file.write(
    DESK.replace('entry: manager', 'entry: manger').replace('use: Greetings }', 'use: Greetings }\n      - greter'),
  )
  await expect(inspector(page)).toContainText('Did you mean "greeter"?')
  await expectAccessible(page)
})

test('the team stays in view as the window shrinks, until the user has panned', async ({ app }) => {
  const page = await app.open({ team: teamFile(app).path })
  const view = page.locator('.react-flow__viewport')
  await expect(node(page, 'greeter')).toBeInViewport({ ratio: 0.99 })
  await page.setViewportSize({ width: 1000, height: 700 })
  await expect(node(page, 'greeter')).toBeInViewport({ ratio: 0.99 })

  await page.locator('.react-flow__pane').hover({ position: { x: 20, y: 20 } })
  await page.mouse.down()
  await page.mouse.move(400, 120, { steps: 3 })
  await page.mouse.up()
  const chosen = await view.getAttribute('style')
  await page.setViewportSize({ width: 1300, height: 800 })
  await node(page, 'manager').click()
  await expect(view).toHaveAttribute('style', chosen)
})
