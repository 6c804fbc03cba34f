import type { BrowserWindow, IpcMainEvent } from 'electron'
import { APP_URL } from './app-protocol.ts'

/** Hears the window's own page, and no frame or other document that might get into it. */
export function hearPage<Sent>(
  { webContents }: BrowserWindow,
  topic: 'port' | 'menus' | 'restart',
  listener: (sent: Sent, event: IpcMainEvent) => void,
): void {
  webContents.ipc.on(`switchboard:${topic}`, (event, sent) => {
    const frame = event.senderFrame
    if (frame === webContents.mainFrame && `${frame.origin}/` === APP_URL) listener(sent, event)
  })
}

/** `id` is one of those in renderer/commands. */
export function sendCommand(window: BrowserWindow, id: string): void {
  bringForward(window)
  if (!window.isDestroyed()) window.webContents.send('switchboard:command', id)
}

export function bringForward(window: BrowserWindow): void {
  if (window.isDestroyed()) return
  if (window.isMinimized()) window.restore()
  window.show()
}
