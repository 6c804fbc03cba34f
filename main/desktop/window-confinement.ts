import { shell, type WebContents } from 'electron'
import { APP_URL } from './app-protocol.ts'

const OUTSIDE_PROTOCOLS = ['http:', 'https:', 'mailto:']

/** The workbench's page stays where it is, opens no windows, and may only write to the clipboard. */
export function confineWindow(contents: WebContents): void {
  contents.on('will-frame-navigate', (event) => {
    if (event.isMainFrame && event.url === APP_URL) return
    event.preventDefault()
    if (event.isMainFrame) openOutside(event.url)
  })
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url)
    return { action: 'deny' }
  })
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write'
  contents.session.setPermissionCheckHandler((_contents, permission) => allowed(permission))
  contents.session.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)))
  contents.session.setDevicePermissionHandler(() => false)
  // Otherwise Chromium fetches dictionaries from Google, even for a page that checks no spelling.
  contents.session.setSpellCheckerLanguages([])
}

function openOutside(url: string): void {
  const parsed = URL.parse(url)
  // The system gets the address as it was checked, with its spaces and quotes escaped.
  if (parsed && OUTSIDE_PROTOCOLS.includes(parsed.protocol)) shell.openExternal(parsed.href).catch(console.error)
}
