import { ipcRenderer } from 'electron'

// A port cannot cross the context bridge, so it goes as a window message, once the page is there to ask for it.
addEventListener('message', function handOverPort({ source, data }) {
  if (source !== window || data !== 'switchboard:connect') return
  removeEventListener('message', handOverPort)
  const { port1, port2 } = new MessageChannel()
  ipcRenderer.postMessage('switchboard:port', null, [port1])
  postMessage('switchboard:port', location.origin, [port2])
})
