import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { DesktopBridge } from './desktop-bridge.ts'

// A port cannot cross the context bridge, so it goes as a window message, once the page is there to ask for it.
addEventListener('message', function handOverPort({ source, data }) {
  if (source !== window || data !== 'switchboard:connect') return
  removeEventListener('message', handOverPort)
  const { port1, port2 } = new MessageChannel()
  ipcRenderer.postMessage('switchboard:port', null, [port1])
  postMessage('switchboard:port', location.origin, [port2])
})

contextBridge.exposeInMainWorld('desktop', {
  showMenus: (bar) => ipcRenderer.send('switchboard:menus', bar),
  onCommand: (run) => void ipcRenderer.on('switchboard:command', (_event, id) => run(id)),
  pathOf: (file) => webUtils.getPathForFile(file),
  restart: () => ipcRenderer.send('switchboard:restart'),
} satisfies DesktopBridge)
