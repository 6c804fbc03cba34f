import { type BrowserWindow, type ContextMenuParams, clipboard, Menu, type MenuItemConstructorOptions } from 'electron'

/** Electron has no context menu of its own. This one opens wherever the page shows none. */
export function offerTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, clicked) => {
    const items = itemsFor(clicked)
    const { x, y, frame, menuSourceType } = clicked
    if (items.length === 0) return
    Menu.buildFromTemplate(items).popup({ window, x, y, frame: frame ?? undefined, sourceType: menuSourceType })
  })
}

function itemsFor({ isEditable, editFlags, selectionText, linkURL }: ContextMenuParams): MenuItemConstructorOptions[] {
  if (!isEditable) {
    return [
      ...(selectionText ? [{ role: 'copy' } as const] : []),
      ...(linkURL ? [{ label: 'Copy link address', click: () => clipboard.writeText(linkURL) }] : []),
    ]
  }
  return [
    { role: 'undo', enabled: editFlags.canUndo },
    { role: 'redo', enabled: editFlags.canRedo },
    { type: 'separator' },
    { role: 'cut', enabled: editFlags.canCut },
    { role: 'copy', enabled: editFlags.canCopy },
    { role: 'paste', enabled: editFlags.canPaste },
    { type: 'separator' },
    { role: 'selectAll', label: 'Select all', enabled: editFlags.canSelectAll },
  ]
}
