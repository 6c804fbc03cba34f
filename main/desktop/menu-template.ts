import type { MenuItemConstructorOptions as Item } from 'electron'
import type { MenuBar, MenuEntry } from '../../preload/desktop-bridge.ts'

export interface MenuSetting {
  isMac: boolean
  isPackaged: boolean
  /** On macOS the one menu bar also serves the pages' windows and the system's dialogs. */
  isElsewhere: boolean
  run(id: string): void
  showDataFolder(): void
}

/** The window's commands, with the items that each system expects around them. */
export function menuTemplate(bar: MenuBar, setting: MenuSetting): Item[] {
  const { isMac, isPackaged } = setting
  const menu = (title: keyof MenuBar, ...ofSystem: Item[][]): Item => {
    const commands = (bar[title] ?? []).map((group) => group.map((entry) => itemOf(entry, setting)))
    const groups = [...commands, ...ofSystem].filter((group) => group.length > 0)
    return {
      label: `&${title}`,
      submenu: groups.flatMap((group, index): Item[] => (index === 0 ? group : [{ type: 'separator' }, ...group])),
    }
  }
  const file = menu(
    'File',
    [{ label: 'Show data folder', click: setting.showDataFolder }],
    roles(isMac ? 'close' : 'quit'),
  )
  const view = menu(
    'View',
    [
      { role: 'zoomIn', label: 'Larger text', accelerator: 'CmdOrCtrl+=' },
      { role: 'zoomOut', label: 'Smaller text' },
      { role: 'resetZoom', label: 'Usual text size' },
      { role: 'togglefullscreen', label: 'Full screen' },
    ],
    isPackaged ? [] : roles('reload', 'toggleDevTools'),
  )
  const shared = [file, menu('Edit'), view, menu('Run')]
  if (isMac) return [{ role: 'appMenu' }, ...shared, { role: 'windowMenu' }, { ...menu('Help'), role: 'help' }]
  return [...shared, menu('Help', [{ role: 'about', label: 'About Switchboard' }])]
}

const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }))

function itemOf(entry: MenuEntry, setting: MenuSetting): Item {
  const { id, keys, enabled, textRole, editsText, submenu } = entry
  // A lone & would mark the next letter as the item's key.
  const label = entry.label.replaceAll('&', '&&')
  if (submenu) return { id, label, enabled, submenu: submenu.map((each) => itemOf(each, setting)) }
  // The page acts on the keys, so the menu only shows them. macOS claims all that it shows, and so is told of no plain key.
  const accelerator = setting.isMac && !keys?.startsWith('Mod+') ? undefined : keys?.replace('Mod', 'CmdOrCtrl')
  const shown = { id, label, accelerator, registerAccelerator: false }
  if (textRole && (editsText || setting.isElsewhere)) return { ...shown, role: textRole }
  return { ...shown, enabled: enabled && !(setting.isElsewhere && accelerator), click: () => setting.run(id) }
}
