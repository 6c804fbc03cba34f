import { expect, type Locator, type Page } from '@playwright/test'

type Via = 'connection' | 'then'

export const canvas = (page: Page) => page.getByRole('region', { name: 'Canvas' })
export const inspector = (page: Page) => page.getByRole('group', { name: 'Inspector' })
export const nodes = (page: Page) => page.locator('.react-flow__node')
export const edges = (page: Page) => page.locator('.react-flow__edge')
export const node = (page: Page, id: string) => page.locator(`.react-flow__node[data-id="${id}"]`)

export function edge(page: Page, from: string, to: string, via: Via = 'connection'): Locator {
  return page.locator(`.react-flow__edge[data-id="${via}:${from}>${to}"]`)
}

/** The pill with an edge's note and envelope count. A connection with neither has none. */
export function edgeLabel(page: Page, from: string, to: string, via: Via = 'connection'): Locator {
  return page.locator(`[data-edge="${via}:${from}>${to}"]`)
}

export async function teamMenu(page: Page, item: string | RegExp): Promise<void> {
  await page.getByRole('button', { name: /^Team:/ }).click()
  await page.getByRole('menuitem', { name: item }).click()
}

export async function newTeam(page: Page, name: string): Promise<void> {
  await teamMenu(page, 'New team')
  await page.getByRole('dialog').getByLabel('Name').fill(name)
  await page.getByRole('button', { name: 'Create' }).click()
  await expect(page.getByText('Drag an agent here')).toBeVisible()
}

/** `template` is its label in the palette, and `at` the node's centre in pixels from the canvas's corner. */
export async function dragAgent(page: Page, template: string, at: { x: number; y: number }): Promise<void> {
  const before = await nodes(page).count()
  await page.getByRole('button', { name: `Add ${template}` }).dragTo(canvas(page), { targetPosition: at })
  await expect(nodes(page)).toHaveCount(before + 1)
}

/** Drags from a handle to the middle of the other node, whether or not the edge is then allowed. */
export async function drawEdge(page: Page, from: string, to: string, via: Via = 'connection'): Promise<void> {
  await node(page, from).locator(`.source[data-via="${via}"]`).hover()
  await page.mouse.down()
  const { x, y, width, height } = await node(page, to).boundingBox()
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 })
  await page.mouse.up()
}

export async function connect(page: Page, from: string, to: string, via: Via = 'connection'): Promise<void> {
  await drawEdge(page, from, to, via)
  await expect(edge(page, from, to, via)).toBeAttached()
}

/** Clicks the middle of the line, which the centre of a curve's box may miss. */
export async function clickEdge(page: Page, from: string, to: string, via: Via = 'connection'): Promise<void> {
  const line = edge(page, from, to, via).locator('.react-flow__edge-path')
  const { x, y } = await line.evaluate((path: SVGPathElement) => {
    const middle = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM())
    return { x: middle.x, y: middle.y }
  })
  await page.mouse.click(x, y)
}

/** Picks an option of the select with this label. */
export async function choose(within: Locator, label: string, option: string | RegExp): Promise<void> {
  await within.getByRole('combobox', { name: label }).click()
  await within.page().getByRole('option', { name: option }).click()
}

export async function saved(page: Page): Promise<void> {
  await expect(page.getByRole('status', { name: 'Save status' })).toHaveText('Saved')
}
