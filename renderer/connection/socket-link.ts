import { type ClientContext, type ClientLink, ORPCError } from '@orpc/client'
import { RPCLink } from '@orpc/client/websocket'
import { showNotice } from './notice.ts'
import { currentToken, nextToken } from './token.ts'

const RETRY_MS = 1000

interface Connection {
  socket: WebSocket
  link: ClientLink<ClientContext>
}

/**
 * Reaches `switchboard serve` over a WebSocket, and again whenever that drops. Calls wait while it is down.
 * One that was under way fails, since to repeat it might start a run twice.
 */
export function socketLink(): ClientLink<ClientContext> {
  let connection = connect()

  async function connect(): Promise<Connection> {
    const socket = await openWhenPossible()
    showNotice(null)
    socket.addEventListener('close', () => {
      showNotice('lost')
      connection = connect()
    })
    return { socket, link: new RPCLink({ websocket: socket }) }
  }

  return {
    async call(path, input, options) {
      const { socket, link } = await connection
      try {
        return await link.call(path, input, options)
      } catch (cause) {
        if (socket.readyState === WebSocket.OPEN || options.signal?.aborted) throw cause
        const message = 'The connection to Switchboard was lost. Once it is back, see whether this went through.'
        throw new ORPCError('disconnected', { message, cause })
      }
    },
  }
}

async function openWhenPossible(): Promise<WebSocket> {
  for (;;) {
    const token = currentToken()
    const socket = token && (await open(token))
    if (socket) return socket
    if (token && !(await isRefused(token))) {
      showNotice('lost')
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
    } else {
      showNotice(token ? 'wrong-token' : 'no-token')
      await nextToken(token)
    }
  }
}

function open(token: string): Promise<WebSocket | null> {
  // The list of subprotocols is the only header that a page can set on a WebSocket.
  const socket = new WebSocket(`${location.origin.replace('http', 'ws')}/rpc`, ['switchboard', `token.${token}`])
  return new Promise((resolve) => {
    socket.addEventListener('open', () => resolve(socket))
    socket.addEventListener('close', () => resolve(null))
  })
}

/** A browser hides why a WebSocket failed, so a plain request tells a refused token from a server that is away. */
async function isRefused(token: string): Promise<boolean> {
  const response = await fetch('/rpc', { headers: { authorization: `Bearer ${token}` } }).catch(() => null)
  return response?.status === 401
}
