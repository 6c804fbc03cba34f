// The `app` fixture drives the built program, on a fresh data folder, at 1440 by 900. It runs in Electron if that and a
// display are there, else in Chromium against `switchboard serve`; SWITCHBOARD_TEST_HOST=chromium asks for the latter.
//
//   test('…', async ({ app }) => {
//     const page = await app.open()        // or app.open({ team: '/path/team.yaml', env: { MY_KEY: '…' } })
//     await app.restart()                  // app.page is now a new page
//   })
//
// To build and test beside someone else's build, name a folder of your own inside the repository:
//
//   export SWITCHBOARD_OUT=.cache/mine     # and ELECTRON_OVERRIDE_DIST_PATH, for an Electron that is kept elsewhere
//   npm run build && xvfb-run -a -s '-screen 0 1600x1000x24' npx playwright test tests/window/host.spec.ts
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test as base, type ElectronApplication, expect, type Page } from '@playwright/test'
import { openPackaged } from '../package/packaged-app.ts'
import type { Launch } from '../server/serve-process.ts'
import { type Host, hostKind, openChromium, openElectron } from './hosts.ts'

export { expect }

const OPENERS = { electron: openElectron, chromium: openChromium, packaged: openPackaged }

export class App {
  readonly dataDir = realpathSync(mkdtempSync(join(tmpdir(), 'switchboard-')))
  /** Console errors and uncaught exceptions. Any that are left here when a test ends fail it. */
  readonly errors: string[] = []
  #host?: Host
  #launch: Launch = {}

  get page(): Page {
    if (!this.#host) throw new Error('Call app.open() first')
    return this.#host.page
  }

  /** Undefined in Chromium and in the packaged app. */
  get electron(): ElectronApplication | undefined {
    return this.#host?.electron
  }

  async open(launch: Launch = {}): Promise<Page> {
    await this.close()
    this.#launch = launch
    this.#host = await OPENERS[hostKind](this.dataDir, launch)
    const { page } = this.#host
    const onConsole = (message) => message.type() === 'error' && this.errors.push(message.text())
    const onError = (error) => this.errors.push(error.stack || error.message)
    page.on('console', onConsole).on('pageerror', onError)
    // The page began to load before anyone listened.
    for (const message of await page.consoleMessages()) onConsole(message)
    for (const error of await page.pageErrors()) onError(error)
    return page
  }

  /** Quits, and starts again as before on the same data folder. */
  restart(): Promise<Page> {
    return this.open(this.#launch)
  }

  async close(): Promise<void> {
    const host = this.#host
    this.#host = undefined
    await host?.close()
  }

  async screenshot(path: string): Promise<void> {
    if (this.#host && !this.page.isClosed()) await this.page.screenshot({ path, timeout: 5000 })
  }
}

export const test = base.extend<{ app: App }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  app: async ({}, use, info) => {
    const app = new App()
    await use(app)
    try {
      if (info.status !== info.expectedStatus) await app.screenshot(info.outputPath('failure.png'))
    } finally {
      await app.close()
      rmSync(app.dataDir, { recursive: true, force: true, maxRetries: 5 })
    }
    expect([...new Set(app.errors)], 'errors in the renderer').toEqual([])
  },
})
