import { type ClientContext, type ClientLink, DynamicLink } from '@orpc/client'
import { RPCLink } from '@orpc/client/message-port'

/** Reaches Electron's main process through the port that the preload hands over when asked. */
export function portLink(): ClientLink<ClientContext> {
  const link = new Promise<ClientLink<ClientContext>>((resolve) => {
    addEventListener('message', ({ source, data, ports: [port] }) => {
      if (source !== window || data !== 'switchboard:port' || !port) return
      resolve(new RPCLink({ port }))
      port.start()
    })
  })
  postMessage('switchboard:connect', location.origin)
  return new DynamicLink(() => link)
}
