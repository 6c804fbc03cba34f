import { type BrowserWindow, dialog, type OpenDialogOptions } from 'electron'

const ALL_FILES = { name: 'All files', extensions: ['*'] }
const PICKERS = {
  team: { title: 'Open a team', filters: [{ name: 'Team files', extensions: ['yaml', 'yml', 'json'] }, ALL_FILES] },
  gguf: { title: 'Choose a model', filters: [{ name: 'GGUF models', extensions: ['gguf'] }, ALL_FILES] },
  folder: { title: 'Choose a folder', properties: ['openDirectory', 'createDirectory'] },
} satisfies Record<string, OpenDialogOptions>

export async function pick(window: BrowserWindow, what: keyof typeof PICKERS): Promise<string | null> {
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
