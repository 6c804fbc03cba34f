import { type BrowserWindow, dialog, type OpenDialogOptions } from 'electron'

const ALL_FILES = { name: 'All files', extensions: ['*'] }
const BACKUPS = [{ name: 'Switchboard backups', extensions: ['backup'] }, ALL_FILES]
const PICKERS = {
  backup: { title: 'Restore a backup', filters: BACKUPS },
  team: { title: 'Open a team', filters: [{ name: 'Team files', extensions: ['yaml', 'yml', 'json'] }, ALL_FILES] },
  gguf: { title: 'Choose a model', filters: [{ name: 'GGUF models', extensions: ['gguf'] }, ALL_FILES] },
  folder: { title: 'Choose a folder', properties: ['openDirectory', 'createDirectory'] },
} satisfies Record<string, OpenDialogOptions>

export async function pick(window: BrowserWindow, what: keyof typeof PICKERS | 'new-backup'): Promise<string | null> {
  if (what === 'new-backup') {
    const defaultPath = `switchboard-${new Date().toLocaleDateString('sv')}.backup`
    const { filePath } = await dialog.showSaveDialog(window, {
      title: 'Back up',
      defaultPath,
      filters: BACKUPS,
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    })
    return filePath || null
  }
  const { filePaths } = await dialog.showOpenDialog(window, { properties: ['openFile'], ...PICKERS[what] })
  return filePaths[0] ?? null
}

export async function confirmQuit(window: BrowserWindow): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: 'A run is still working. Quit anyway?',
    detail: 'Its finished steps are kept, and you can resume it later. A model call under way may still be billed.',
    buttons: ['Keep working', 'Quit'],
    defaultId: 0,
    cancelId: 0,
  })
  return response === 1
}

export async function confirmReload(window: BrowserWindow, reason: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: 'The window keeps crashing',
    detail: `Its page ended again (${reason}). Your teams and runs are safe, and runs that were working still are.`,
    buttons: ['Reload', 'Quit'],
    defaultId: 0,
    cancelId: 0,
  })
  return response === 0
}
