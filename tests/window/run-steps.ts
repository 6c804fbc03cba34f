import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import { startModelServer } from '../support/model-server.ts'
import { type App, test as base } from './fixtures.ts'

export const promptBox = (page: Page) => page.getByRole('textbox', { name: 'Prompt', exact: true })
export const answer = (page: Page) => page.getByRole('region', { name: 'Answer' })
export const tree = (page: Page) => page.getByRole('list', { name: 'Delegation tree' })
export const ledger = (page: Page) => page.getByRole('table', { name: 'Ledger' })
export const receipts = (page: Page) => page.getByRole('table', { name: 'Receipts' })
export const envelopes = (page: Page) => page.getByRole('listbox', { name: 'Envelopes' }).getByRole('option')
export const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true })
export const showTab = (page: Page, name: string) => page.getByRole('tab', { name }).click()

/** The rows of the delegation tree for an agent's tasks in a state. */
export function taskRows(page: Page, state: string, agent: string): Locator {
  return tree(page).getByRole('button', { name: new RegExp(`^${state} ${agent}\\b`) })
}

/** The cells of a ledger row, after the one with its name. */
export function ledgerCells(page: Page, name: string): Locator {
  return ledger(page)
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
    .getByRole('cell')
}

/** The text of the file that a click on `control` saves. */
export async function savedBy(app: App, control: Locator): Promise<string> {
  const path = join(app.dataDir, 'export')
  const saved = app.electron
    ? app.electron.evaluate(
        ({ session }, path) =>
          new Promise((done) =>
            session.defaultSession.once('will-download', (_, item) => item.once('done', done).setSavePath(path)),
          ),
        path,
      )
    : app.page.waitForEvent('download').then((download) => download.saveAs(path))
  await control.click()
  await saved
  return readFileSync(path, 'utf8')
}

export async function send(page: Page, prompt: string): Promise<void> {
  await showTab(page, 'Run')
  await promptBox(page).fill(prompt)
  await promptBox(page).press('Enter')
}

/** Opens the model dialog with a test server's address in place of any preset's. */
export async function openModelForm(page: Page, address: string, from = 'Set up a model'): Promise<Locator> {
  await button(page, 'Models').click()
  await button(page.getByRole('dialog'), from).click()
  const dialog = page.getByRole('dialog', { name: 'Set up a model' })
  await dialog.getByRole('radio', { name: 'Other' }).check()
  await dialog.getByLabel('Address').fill(address)
  return dialog
}

/** Dollars per million tokens, by the label of their field. */
export async function typeRates(dialog: Locator, rates: Record<string, string>): Promise<void> {
  await dialog.getByRole('radio', { name: 'My own rates' }).check()
  for (const [label, rate] of Object.entries(rates)) await dialog.getByLabel(label, { exact: true }).fill(rate)
}

/** A promise that a model server's stream waits on, and the way to let it end. */
export function gate(): { until: Promise<void>; open: () => void } {
  const { promise, resolve } = Promise.withResolvers<void>()
  return { until: promise, open: resolve }
}

/** `serve(script)` starts a model server that ends with the test. */
export const test = base.extend<{ serve: typeof startModelServer }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  serve: async ({}, use) => {
    const servers = []
    await use(async (script, models) => {
      servers.push(await startModelServer(script, models))
      return servers.at(-1)
    })
    for (const server of servers) server.close()
  },
})
