import { app, type BrowserWindow } from 'electron'
import { confirmReload } from './dialogs.ts'

const MAX_CRASHES = 3
const CRASHES_WITHIN_MS = 60_000

/** Loads the page again when its process dies. Runs work in this process, and go on meanwhile. */
export function reviveAfterCrash(window: BrowserWindow): void {
  let crashedAt: number[] = []
  window.webContents.on('render-process-gone', async (_event, { reason }) => {
    console.error(`The window's page ended (${reason}).`)
    crashedAt = [...crashedAt.filter((at) => Date.now() - at < CRASHES_WITHIN_MS), Date.now()]
    // Chromium is still using the window while it reports on it.
    await new Promise(setImmediate)
    if (window.isDestroyed()) return
    const again = crashedAt.length < MAX_CRASHES || (await confirmReload(window, reason))
    if (!again) app.quit()
    else if (!window.isDestroyed()) window.reload()
  })
}
