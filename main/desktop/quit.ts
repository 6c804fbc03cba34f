import { app, type BrowserWindow, type Event } from 'electron'
import type { Workbench } from '../../agents/workbench.ts'
import type { Serving } from '../server/serving.ts'
import { confirmQuit } from './dialogs.ts'
import { REPORTED_FAILURE } from './runtime.ts'
import { hearPage } from './window-messages.ts'

/** Closing the window ends the program, on macOS too: nothing spends money with no window to show it. */
export function quitWithWindow(window: BrowserWindow, workbench: Workbench, serving: Serving): void {
  let agreed = false
  let asking = false

  async function askFirst(event: Event): Promise<void> {
    if (agreed || window.isDestroyed() || !workbench.busy) return
    event.preventDefault()
    if (asking) return
    asking = true
    agreed = await confirmQuit(window)
    asking = false
    if (agreed) app.quit()
  }
  window.on('close', askFirst)
  // Quitting closes the pages' windows too, which would fail their tasks before the user has answered.
  app.on('before-quit', askFirst)

  hearPage(window, 'restart', () => {
    // An AppImage runs from a folder that goes when it ends, so it is the image that is started again.
    app.relaunch({
      execPath: (app.isPackaged && process.env.APPIMAGE) || process.execPath,
      args: process.argv.slice(1),
    })
    app.quit()
  })

  // Whoever sends a signal is not at the window to answer a question.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      agreed = true
      app.quit()
    })
  }

  app.once('will-quit', async (event) => {
    event.preventDefault()
    // Electron would show a dialog, and with the window gone that keeps the program from ever ending.
    process.on('uncaughtException', console.error)
    try {
      await serving.close()
      await workbench.close()
      app.exit()
    } catch (error) {
      console.error(error)
      app.exit(REPORTED_FAILURE)
    }
  })
}
