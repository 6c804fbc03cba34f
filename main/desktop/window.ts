import { join } from 'node:path'
import { BrowserWindow, nativeTheme, shell, type WebContents } from 'electron'
import icon from '../../resources/icon.png?asset'
import { APP_URL } from './app-protocol.ts'
import { rememberBounds, savedBounds } from './bounds.ts'
import { reviveAfterCrash } from './revive.ts'

const OUTSIDE_PROTOCOLS = ['http:', 'https:', 'mailto:']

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
      spellcheck: false,
    },
  })
  if (maximized) window.maximize()
  rememberBounds(window)
  reviveAfterCrash(window)
  nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(background()))
  confine(window.webContents)
  // A reload or a quit cuts a load short, which is no reason to stop the program.
  window.loadURL(APP_URL).catch(console.error)
  return window
}

/** The page stays where it is, opens no windows, and may only write to the clipboard. */
function confine(contents: WebContents): void {
  contents.on('will-navigate', (event) => {
    if (event.url === APP_URL) return
    event.preventDefault()
    openOutside(event.url)
  })
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url)
    return { action: 'deny' }
  })
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write'
  contents.session.setPermissionCheckHandler((_contents, permission) => allowed(permission))
  contents.session.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)))
  // Otherwise Chromium fetches dictionaries from Google, even for a page that checks no spelling.
  contents.session.setSpellCheckerLanguages([])
}

function openOutside(url: string): void {
  if (OUTSIDE_PROTOCOLS.includes(URL.parse(url)?.protocol ?? '')) shell.openExternal(url).catch(console.error)
}
