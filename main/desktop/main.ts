import { mkdirSync } from 'node:fs'
import { enableCompileCache, flushCompileCache } from 'node:module'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { app, BrowserWindow, dialog, Menu } from 'electron'
import { messageOf, Refusal } from '../../agents/domain/refusal.ts'
import { defaultDataDir } from '../data-dir.ts'
import { registerSchemes, serveRenderer } from './app-protocol.ts'
import { showMenuBar } from './menu.ts'
import { REPORTED_FAILURE } from './runtime.ts'
import { openWindow } from './window.ts'
import { bringForward, hearPage } from './window-messages.ts'

/** For a page that is slow to load, or fails to. */
const ENGINE_DUE_MS = 500

function readArguments(): { dataDir: string; team?: string } {
  // Not strict, since Chromium's own switches come on the same command line.
  const { values, positionals } = parseArgs({
    args: process.argv.slice(1),
    options: { data: { type: 'string' } },
    strict: false,
  })
  // Unless it is packaged, Electron is first given the script to run.
  const team = positionals[process.defaultApp ? 1 : 0]
  return {
    dataDir: resolve(typeof values.data === 'string' ? values.data : defaultDataDir()),
    team: team && resolve(team),
  }
}

function keepUserDataIn(dataDir: string): void {
  const userData = join(dataDir, 'window')
  try {
    mkdirSync(userData, { recursive: true, mode: 0o700 })
  } catch (cause) {
    throw new Refusal('storage', `Cannot write to ${dataDir} (${messageOf(cause)}). Name another folder with --data.`)
  }
  app.setPath('userData', userData)
}

async function start(): Promise<void> {
  const { dataDir, team } = readArguments()
  app.setName('Switchboard')
  keepUserDataIn(dataDir)
  // The lock lies in userData, so each data folder has its own.
  if (!app.requestSingleInstanceLock({ team })) return app.exit()
  registerSchemes()
  // Electron's own menu has developer items, and would go on every window.
  Menu.setApplicationMenu(null)
  app.on('web-contents-created', (_event, contents) =>
    contents.on('will-attach-webview', (event) => event.preventDefault()),
  )
  // Either can come before the window is there: macOS names the file that started the app in this way.
  const showing = Promise.withResolvers<(team?: string) => void>()
  app.on('second-instance', async (_event, _argv, _cwd, sent) =>
    (await showing.promise)((sent as { team?: string }).team),
  )
  app.on('open-file', async (event, path) => {
    event.preventDefault()
    const show = await showing.promise
    show(path)
  })
  await app.whenReady()

  // This process serves the page's files, so it loads the engine only once the page is busy with its own script.
  const scriptSent = serveRenderer()
  const window = openWindow()
  showMenuBar(window, dataDir)
  enableCompileCache(join(app.getPath('userData'), 'compiled'))
  const engine = Promise.race([scriptSent, sleep(ENGINE_DUE_MS)])
    .then(() => import('./host-engine.ts'))
    .then(({ hostEngine }) => (window.isDestroyed() ? undefined : hostEngine(window, dataDir, team)))
  const started = engine.catch(() => undefined)
  hearPage(window, 'port', async (_, { ports: [port] }) => port && (await started)?.connect(port))
  const host = await engine
  showing.resolve((path) => {
    if (window.isDestroyed()) return
    host?.showTeam(path)
    bringForward(window)
  })
  // Node would write it on its way out, but Electron ends without telling Node.
  flushCompileCache()
}

// Not awaited: Electron becomes ready only after its entry module has finished.
start().catch(async (error) => {
  console.error(`Switchboard could not start: ${messageOf(error)}`)
  await app.whenReady()
  for (const window of BrowserWindow.getAllWindows()) window.hide()
  await dialog.showMessageBox({ type: 'error', message: 'Switchboard could not start', detail: messageOf(error) })
  app.exit(REPORTED_FAILURE)
})
