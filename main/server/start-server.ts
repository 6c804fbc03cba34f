import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import type { Duplex } from 'node:stream'
import express, { type ErrorRequestHandler, type Router } from 'express'
import { messageOf, Refusal } from '../../agents/domain/refusal.ts'
import { isWildcard, objectionTo } from './request-guard.ts'

/** Connections that have asked for nothing yet. Without a bound they would use up the files that SQLite needs too. */
const MAX_SILENT_SOCKETS = 1024

/** One thing that the server offers. */
export interface ServerPart {
  /** Sees only requests whose Host and Origin have been checked. */
  routes?: Router
  /** Gets each request before Express does, and says whether it took it. It checks Host and Origin by its own rules. */
  take?(request: IncomingMessage, response: ServerResponse, boundHost: string): boolean
  /** Takes over the connections that ask to upgrade, by path. */
  upgrades?: Record<string, (request: IncomingMessage, socket: Duplex, head: Buffer) => void>
}

export interface RunningServer {
  /** The origin, such as http://127.0.0.1:4280. */
  url: string
  host: string
  port: number
  /** A part that only `take`s may come and go while the server runs. */
  parts: Set<ServerPart>
  close(): Promise<void>
}

export async function startServer(options: {
  host: string
  port: number
  parts: ServerPart[]
}): Promise<RunningServer> {
  const { host, port, parts } = options
  const app = express().disable('x-powered-by')
  app.use((request, response, next) => {
    const objection = objectionTo(request.headers, host)
    if (objection) response.status(403).type('text').send(objection)
    else next()
  })
  for (const { routes } of parts) if (routes) app.use(routes)
  app.use((_request, response) => response.sendStatus(404))
  app.use(answerError)

  const present = new Set(parts)
  const silent = new Set<Duplex>()
  // Keep-alive probes end the streams of callers whose machines have gone without a word.
  const server = createServer({ keepAlive: true, keepAliveInitialDelay: 60_000 }, (request, response) => {
    silent.delete(request.socket)
    for (const part of present) if (part.take?.(request, response, host)) return
    app(request, response)
  })
  server.on('connection', (socket) => {
    silent.add(socket.once('close', () => silent.delete(socket)))
    // The oldest makes way, so that idle connections cannot lock a caller out.
    const [oldest] = silent
    if (oldest && silent.size > MAX_SILENT_SOCKETS && silent.delete(oldest)) refuseUpgrade(oldest, 408)
  })
  const upgrades = new Map(parts.flatMap((part) => Object.entries(part.upgrades ?? {})))
  const upgraded = new Set<Duplex>()
  server.on('upgrade', (request, socket, head) => {
    silent.delete(socket)
    upgraded.add(socket)
    socket.on('close', () => upgraded.delete(socket)).on('error', () => socket.destroy())
    const upgrade = upgrades.get(request.url ?? '')
    if (objectionTo(request.headers, host)) refuseUpgrade(socket, 403)
    else if (upgrade) upgrade(request, socket, head)
    else refuseUpgrade(socket, 404)
  })

  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new Refusal('bad-input', whyNotListening(error, host, port), { cause: error })
  })
  const name = isWildcard(host) ? 'localhost' : isIPv6(host) ? `[${host}]` : host
  const bound = (server.address() as AddressInfo).port
  return {
    url: `http://${name}:${bound}`,
    host,
    port: bound,
    parts: present,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      for (const socket of upgraded) socket.destroy()
      await closed
    },
  }
}

export function refuseUpgrade(socket: Duplex, status: number): void {
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy())
}

/** Express's own handler would send the caller a stack trace. */
const answerError: ErrorRequestHandler = (error, _request, response, next) => {
  if (response.headersSent) return next(error)
  const status = error.status ?? 500
  if (status >= 500) console.error(error)
  response.sendStatus(status)
}

function whyNotListening(error: NodeJS.ErrnoException, host: string, port: number): string {
  switch (error.code) {
    case 'EADDRINUSE':
      return `Port ${port} is in use. Stop the program that has it, or choose another with --port (0 picks a free one).`
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `${host} is not an address of this machine. Give --host one that is, or leave it out.`
    default:
      return `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`
  }
}
