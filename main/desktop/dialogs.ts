import { type BrowserWindow, dialog } from 'electron'

export async function pickTeam(window: BrowserWindow): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: 'Open a team',
    properties: ['openFile'],
    filters: [
      { name: 'Team files', extensions: ['yaml', 'yml', 'json'] },
      { name: 'All files', extensions: ['*'] },
    ],
  })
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
