import { app, BrowserWindow } from 'electron'

app.setPath('userData', process.env.FLOW_DATA)
app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 1440, height: 900, webPreferences: { spellcheck: false } })
  // Otherwise Chromium fetches dictionaries.
  window.webContents.session.setSpellCheckerLanguages([])
  window.loadURL(process.env.FLOW_URL)
})
