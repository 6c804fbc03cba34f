import { app, type BrowserWindow, Menu, shell } from 'electron'
import manifest from '../../package.json' with { type: 'json' }
import type { MenuBar } from '../../preload/desktop-bridge.ts'
import { menuTemplate } from './menu-template.ts'
import { hearPage, sendCommand } from './window-messages.ts'

const isMac = process.platform === 'darwin'

/** Keeps the menu bar at the commands that the window's page last listed. */
export function showMenuBar(window: BrowserWindow, dataDir: string): void {
  let bar: MenuBar = {}

  function draw(): void {
    if (window.isDestroyed()) return
    const template = menuTemplate(bar, {
      isMac,
      isPackaged: app.isPackaged,
      isElsewhere: isMac && !window.isFocused(),
      run: (id) => sendCommand(window, id),
      showDataFolder: () => shell.openPath(dataDir),
    })
    const menu = Menu.buildFromTemplate(template)
    // On other systems, the application's menu would be put on the pages' windows too.
    if (isMac) Menu.setApplicationMenu(menu)
    else window.setMenu(menu)
  }

  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: manifest.version })
  hearPage<MenuBar>(window, 'menus', (sent) => {
    bar = sent
    draw()
  })
  if (isMac) window.on('focus', draw).on('blur', draw)
  draw()
}
