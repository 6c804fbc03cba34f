import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme } from 'electron'
import icon from '../../resources/icon.png?asset'
import { APP_URL } from './app-protocol.ts'
import { rememberBounds, savedBounds } from './bounds.ts'
import { reviveAfterCrash } from './revive.ts'
import { offerTextMenu } from './text-menu.ts'
import { confineWindow } from './window-confinement.ts'

const background = () => (nativeTheme.shouldUseDarkColors ? '#0f1115' : '#f3f4f7')

export function openWindow(): BrowserWindow {
  const { maximized, ...bounds } = savedBounds()
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 960,
    minHeight: 600,
    title: 'Switchboard',
    icon,
    backgroundColor: background(),
    webPreferences: {
      preload: join(import.meta.dirname, '..', 'preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      devTools: !app.isPackaged,
      spellcheck: false,
    },
  })
  if (maximized) window.maximize()
  rememberBounds(window)
  reviveAfterCrash(window)
  nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(background()))
  confineWindow(window.webContents)
  offerTextMenu(window)
  // A reload or a quit cuts a load short, which is no reason to stop the program.
  window.loadURL(APP_URL).catch(console.error)
  return window
}
