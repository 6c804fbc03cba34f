// The bridge to a page that is an agent. It runs in the top frame only, before the page's own scripts.
import { contextBridge, ipcRenderer } from 'electron'
import { A2A_CHANNEL } from '../agents/domain/page.ts'
import type { Thought, ToPage } from '../agents/pages/page-link.ts'
import { installModelContext } from './model-context.ts'

const send = (json: string) => ipcRenderer.send('page:message', json)
const listen = (hear: (json: string) => void) => void ipcRenderer.on('page:message', (_event, json) => hear(json))

function relayA2a(): void {
  addEventListener('message', ({ source, origin, data }) => {
    if (source !== window || origin !== location.origin || data?.channel !== A2A_CHANNEL) return
    // The requests that are posted below are heard here too.
    if (data.type !== 'request' && data.type !== 'stream-request') send(JSON.stringify({ kind: 'a2a', envelope: data }))
  })
  listen((json) => {
    const message: ToPage = JSON.parse(json)
    if (message.kind === 'a2a') postMessage(message.envelope, location.origin)
  })
}

function offerThinking(): void {
  const waiting = new Map<string, PromiseWithResolvers<Thought> & { onText?: (text: string) => void }>()
  let count = 0
  contextBridge.exposeInMainWorld('switchboard', {
    async think(request: unknown, onText?: (text: string) => void): Promise<Thought> {
      const thinkId = String(++count)
      send(JSON.stringify({ kind: 'think', thinkId, request }))
      const thought = Promise.withResolvers<Thought>()
      waiting.set(thinkId, { ...thought, onText })
      return thought.promise.finally(() => waiting.delete(thinkId))
    },
  })
  listen((json) => {
    const message: ToPage = JSON.parse(json)
    if (message.kind === 'think-text') waiting.get(message.thinkId)?.onText?.(message.text)
    if (message.kind === 'think-result') waiting.get(message.thinkId)?.resolve(message.result)
    if (message.kind === 'think-refusal') waiting.get(message.thinkId)?.reject(new Error(message.message))
  })
}

// Synchronous, because the page's first script must find the bridge in place.
if (ipcRenderer.sendSync('page:is-bridged')) {
  contextBridge.executeInMainWorld({ func: installModelContext, args: [send, listen] })
  relayA2a()
  offerThinking()
}
