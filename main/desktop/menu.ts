import { type BrowserWindow, Menu, type MenuItemConstructorOptions, shell } from 'electron'

const isMac = process.platform === 'darwin'
const separator = { type: 'separator' } as const

export function buildMenu(window: BrowserWindow, host: { dataDir: string; openTeam: () => void }): Menu {
  return Menu.buildFromTemplate([
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        { label: 'Open Team…', accelerator: 'CmdOrCtrl+O', click: host.openTeam },
        { label: 'Show Data Folder', click: () => shell.openPath(host.dataDir) },
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    // On macOS text fields need these roles, and the menu gets only the keys that the page leaves alone.
    isMac ? { role: 'editMenu' } : editMenu(window),
    { role: 'viewMenu' },
    { role: 'windowMenu' },
  ])
}

/** Each item shows its keys without claiming them, and a click presses them: the canvas or field in focus acts. */
function editMenu(window: BrowserWindow): MenuItemConstructorOptions {
  const item = (label: string, keyCode: string, ...more: 'shift'[]): MenuItemConstructorOptions => {
    const modifiers = ['control' as const, ...more]
    return {
      label,
      accelerator: [...modifiers, keyCode].join('+'),
      registerAccelerator: false,
      click() {
        window.webContents.sendInputEvent({ type: 'keyDown', keyCode, modifiers })
        window.webContents.sendInputEvent({ type: 'keyUp', keyCode, modifiers })
      },
    }
  }
  return {
    label: '&Edit',
    submenu: [
      item('Undo', 'Z'),
      item('Redo', 'Z', 'shift'),
      separator,
      item('Cut', 'X'),
      item('Copy', 'C'),
      item('Paste', 'V'),
      separator,
      item('Select All', 'A'),
    ],
  }
}
