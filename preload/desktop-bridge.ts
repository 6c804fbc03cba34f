/** The editing that the system does by itself in a text field. */
export type TextRole = 'undo' | 'redo' | 'cut' | 'copy' | 'paste' | 'selectAll'

export interface MenuEntry {
  id: string
  label: string
  /** As in "Mod+Shift+Z". */
  keys?: string
  enabled: boolean
  /** What the item does instead while text has the focus, which `editsText` tells. */
  textRole?: TextRole
  editsText?: boolean
  submenu?: MenuEntry[]
}

/** Each menu's commands, in groups with a line between them. */
export type MenuBar = Partial<Record<'File' | 'Edit' | 'View' | 'Run' | 'Help', MenuEntry[][]>>

/** What the desktop adds to the window's API. A browser has none of it. */
export interface DesktopBridge {
  showMenus(bar: MenuBar): void
  onCommand(run: (id: string) => void): void
  /** Where a dropped file lies. Empty for one that is not on the disk. */
  pathOf(file: File): string
  restart(): void
}

declare global {
  var desktop: DesktopBridge | undefined
}
