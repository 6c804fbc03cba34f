import { RPCHandler } from '@orpc/server/message-port'
import { app, type BrowserWindow, type MessagePortMain } from 'electron'
import { openWorkbench } from '../open-workbench.ts'
import { createRouter } from '../rpc/router.ts'
import { Serving } from '../server/serving.ts'
import { pick } from './dialogs.ts'
import { systemKeychain } from './keychain.ts'
import { announceInbox } from './notifications.ts'
import { hostPages } from './page-host.ts'
import { quitWithWindow } from './quit.ts'

/** Opens the workbench behind the window. */
export function hostEngine(window: BrowserWindow, dataDir: string, team: string | undefined) {
  const workbench = openWorkbench({ dataDir, keychain: systemKeychain() })
  const serving = new Serving(workbench)
  quitWithWindow(window, workbench, serving)
  announceInbox(window, workbench.inbox)
  const teamFiles = () => workbench.teams.list().map(({ path }) => path)
  workbench.pages.host = hostPages(window, () => [dataDir, app.getPath('userData'), ...teamFiles()])
  let startPath = team

  function connect(port: MessagePortMain): void {
    const router = createRouter(workbench, { kind: 'desktop', startPath, serving, pick: (what) => pick(window, what) })
    // A later reload shows the team that is open by then.
    startPath = undefined
    new RPCHandler(router).upgrade(port)
    port.start()
  }

  function showTeam(path: string | undefined): void {
    if (!path) return
    startPath = path
    window.reload()
  }

  return { connect, showTeam }
}
