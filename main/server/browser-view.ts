import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import type { AnyRouter } from '@orpc/server'
import { RPCHandler } from '@orpc/server/ws'
import express from 'express'
import { WebSocketServer } from 'ws'
import { MAX_MESSAGE_BYTES } from '../../agents/net/capped.ts'
import { RENDERER_HEADERS, rendererDir } from './renderer-files.ts'
import { refuseUpgrade, type ServerPart } from './start-server.ts'

/** The renderer, for a browser. Its files are public; all that it can ask for needs the token in its link. */
export function browserView(router: AnyRouter): ServerPart & { link(origin: string): string } {
  const token = randomBytes(32).toString('base64url')
  const digest = (text: string) => hash('sha256', text, 'buffer')
  const isToken = (given = '') => timingSafeEqual(digest(given), digest(token))

  const routes = express.Router()
  routes.get('/rpc', (request, response) => {
    const given = request.headers.authorization?.replace(/^Bearer /, '')
    response.set('Cache-Control', 'no-store').sendStatus(isToken(given) ? 204 : 401)
  })
  routes.use(express.static(rendererDir, { setHeaders: (response) => response.set(RENDERER_HEADERS) }))

  const handler = new RPCHandler(router)
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: () => 'switchboard',
  })

  return {
    // A browser sends a fragment to no server, so the token reaches neither a log nor a referrer.
    link: (origin) => `${origin}/#token=${token}`,
    routes,
    upgrades: {
      '/rpc'(request, socket, head) {
        const given = /\btoken\.([\w-]+)/.exec(request.headers['sec-websocket-protocol'] ?? '')?.[1]
        if (!isToken(given)) return refuseUpgrade(socket, 401)
        sockets.handleUpgrade(request, socket, head, (client) => {
          client.on('error', () => client.terminate())
          handler.upgrade(client, { context: {} })
        })
      },
    },
  }
}
