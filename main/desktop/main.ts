import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { RPCHandler } from '@orpc/server/message-port'
import { app, dialog, Menu } from 'electron'
import { messageOf, Refusal } from '../../agents/domain/refusal.ts'
import { defaultDataDir, openWorkbench } from '../open-workbench.ts'
import { createRouter } from '../rpc/router.ts'
import { Serving } from '../server/serving.ts'
import { registerSchemes, serveRenderer } from './app-protocol.ts'
import { pick } from './dialogs.ts'
import { systemKeychain } from './keychain.ts'
import { buildMenu } from './menu.ts'
import { announceInbox } from './notifications.ts'
import { hostPages } from './page-host.ts'
import { quitWithWindow } from './quit.ts'
import { REPORTED_FAILURE } from './runtime.ts'
import { openWindow } from './window.ts'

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
  await app.whenReady()

  const workbench = openWorkbench({ dataDir, keychain: systemKeychain() })
  serveRenderer()
  const window = openWindow()
  const serving = new Serving(workbench)
  quitWithWindow(window, workbench, serving)
  announceInbox(window, workbench.inbox)
  const teamFiles = () => workbench.teams.list().map(({ path }) => path)
  workbench.pages.host = hostPages(window, () => [dataDir, app.getPath('userData'), ...teamFiles()])

  let startPath = team
  window.webContents.ipc.on('switchboard:port', ({ ports: [port] }) => {
    if (!port) return
    const router = createRouter(workbench, { kind: 'desktop', startPath, serving, pick: (what) => pick(window, what) })
    // A later reload shows the team that is open by then.
    startPath = undefined
    new RPCHandler(router).upgrade(port)
    port.start()
  })

  function showTeam(path: string | null | undefined): void {
    if (!path) return
    startPath = path
    window.reload()
  }

  Menu.setApplicationMenu(buildMenu(window, { dataDir, openTeam: () => pick(window, 'team').then(showTeam) }))
  app.on('second-instance', (_event, _argv, _cwd, sent) => {
    if (window.isDestroyed()) return
    showTeam((sent as { team?: string }).team)
    if (window.isMinimized()) window.restore()
    window.focus()
  })
}

// Not awaited: Electron becomes ready only after its entry module has finished.
start().catch(async (error) => {
  console.error(`Switchboard could not start: ${messageOf(error)}`)
  await app.whenReady()
  await dialog.showMessageBox({ type: 'error', message: 'Switchboard could not start', detail: messageOf(error) })
  app.exit(REPORTED_FAILURE)
})
