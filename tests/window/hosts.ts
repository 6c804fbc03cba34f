import { join } from 'node:path'
import { _electron, chromium, type ElectronApplication, type Page } from '@playwright/test'
import { ELECTRON_FLAGS, electronEnv, hasDisplay, installedElectron } from '../../main/desktop/runtime.ts'
import { findChromium } from '../../scripts/find-program.ts'
import { outDir } from '../../scripts/out-dir.js'
import { type Launch, serve } from '../server/serve-process.ts'

const SIZE = { width: 1440, height: 900 }

export const hostKind =
  process.env.SWITCHBOARD_TEST_HOST ?? (installedElectron() && hasDisplay() ? 'electron' : 'chromium')

export interface Host {
  page: Page
  electron?: ElectronApplication
  close(): Promise<void>
}

export function electronArgs(dataDir: string, team?: string): string[] {
  return [...ELECTRON_FLAGS, join(outDir, 'main', 'desktop.js'), '--data', dataDir, ...(team ? [team] : [])]
}

export async function openElectron(dataDir: string, { team, env }: Launch): Promise<Host> {
  const electron = await _electron.launch({
    executablePath: installedElectron(),
    args: electronArgs(dataDir, team),
    env: { ...(electronEnv() as Record<string, string>), ...env },
  })
  evaluateBetweenTicks(electron)
  const child = electron.process()
  const page = await electron.firstWindow()
  await page.waitForURL('app://switchboard/')
  await page.setViewportSize(SIZE)
  return {
    page,
    electron,
    async close() {
      if (child.exitCode !== null || child.signalCode !== null) return
      // Nobody is there to answer "Quit anyway?" when a test ends in the middle of a run.
      await electron.evaluate(({ dialog }) => {
        dialog.showMessageBox = async () => ({ response: 1, checkboxChecked: false })
      })
      await electron.close()
    },
  }
}

/**
 * The inspector breaks into whatever the main process is running, and holds its result only weakly, so that a collection
 * may take it first. A timer keeps it, and runs the code when nothing else is running.
 */
function evaluateBetweenTicks(electron: ElectronApplication): void {
  const evaluate = electron.evaluate.bind(electron)
  electron.evaluate = (code, arg) =>
    evaluate(
      new Function(
        'electron',
        'arg',
        `return new Promise((go) => setImmediate(go)).then(() => (${code})(electron, arg))`,
      ),
      arg,
    )
}

export async function blankChromium(): Promise<Host> {
  const browser = await chromium.launch({ executablePath: findChromium() })
  const page = await browser.newPage({ viewport: SIZE, permissions: ['clipboard-read', 'clipboard-write'] })
  return { page, close: () => browser.close() }
}

export async function openChromium(dataDir: string, launch: Launch): Promise<Host> {
  const server = await serve(dataDir, launch)
  try {
    const browser = await blankChromium()
    await browser.page.goto(server.link)
    return { page: browser.page, close: () => browser.close().finally(server.stop) }
  } catch (error) {
    await server.stop()
    throw error
  }
}
