import type { IncomingMessage, ServerResponse } from 'node:http'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { COST_EXTENSION } from '../../../agents/domain/serving.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import type { McpEndpoint } from '../mcp/endpoint.ts'
import { isWildcard, objectionTo } from '../request-guard.ts'
import type { ServerPart } from '../start-server.ts'
import { wantsCost } from './call.ts'
import { serveCard, serveKeys, serveOlderCard } from './card-routes.ts'
import { V03 } from './dialect-03.ts'
import { EARLY } from './dialect-early.ts'
import { faultOf, HttpFault, restFailure } from './faults.ts'
import { HttpOutlet } from './http-outlet.ts'
import type { Inbound } from './inbound.ts'
import { serveEarlyStream, serveJsonRpc } from './json-rpc.ts'
import { serveRest } from './rest.ts'
import { addressOf, Site, type SiteOptions } from './site.ts'
import { serveConnections, serveExternalAgents } from './team-routes.ts'

export interface A2aOptions extends SiteOptions {
  /** Pages from these origins may call the agents. */
  allowOrigins?: string[]
  deduplicate?: boolean
  privateWebhooks?: boolean
}

export interface A2aPart extends ServerPart {
  /** Serves gRPC too, beside the HTTP server on `httpPort`. Returns its address. */
  listenGrpc(host: string, port: number, httpPort: number): Promise<string>
  /** Ends the requests that are open, and stops gRPC and webhook delivery. Tasks go on. */
  close(): Promise<void>
}

const OWN_PATHS = /^\/(a2a|mcp|agents|v1|\.well-known)(\/|$)/

const ROUTES: [RegExp, (inbound: Inbound) => Promise<void> | void][] = [
  [/^(\/agents\/(?<agent>[^/]+))?\/a2a$/, (inbound) => serveJsonRpc(inbound, false)],
  [/^\/agents\/(?<agent>[^/]+)\/rest\/+(?<older>v1\/)?(?<resource>.+)$/, serveRest],
  [/^(\/agents\/(?<agent>[^/]+))?(\/a2a)?\/\.well-known\/agent-card\.json$/, serveCard],
  [/^(\/agents\/(?<agent>[^/]+))?(\/a2a)?\/\.well-known\/agent\.json$/, serveOlderCard],
  [/^\/\.well-known\/jwks\.json$/, serveKeys],
  [/^\/v1\/a2a\/(?<agent>[^/]+)$/, (inbound) => serveJsonRpc(inbound, true)],
  [/^\/v1\/a2a\/(?<agent>[^/]+)\/tasks\/(?<task>[^/]+)\/stream$/, serveEarlyStream],
  [/^\/v1\/agents\/external$/, serveExternalAgents],
  [/^\/v1\/agents\/(?<agent>[^/]+)\/preferred-connections(\/(?<target>[^/]+))?$/, serveConnections],
]

/** Serves a team over A2A and MCP, and follows edits to its file. */
export function a2aPart(workbench: Workbench, options: A2aOptions): A2aPart {
  const { deduplicate = true, privateWebhooks = false } = options
  const allowOrigins = (options.allowOrigins ?? []).map((origin) => addressIn(origin, 'An allowed origin').origin)
  const publicUrl = options.publicUrl && addressIn(options.publicUrl, 'The public URL').href.replace(/\/+$/, '')
  const site = new Site(workbench, { ...options, publicUrl })
  const { reception } = workbench
  const open = new Set<ServerResponse>()
  let mcp: Promise<McpEndpoint> | undefined
  let stopGrpc: (() => void) | undefined

  Object.assign(reception.options, { deduplicate, privateWebhooks })
  // A webhook of the older dialects is sent the whole task, so it hears only of changes of state.
  reception.options.encode = (dialect, event, task) =>
    'statusUpdate' in event
      ? (dialect === '0.3' ? V03 : EARLY).write({ task: { ...task(), status: event.statusUpdate.status } }, 'GetTask')
      : undefined
  reception.courier.start()

  async function serve(request: IncomingMessage, response: ServerResponse, pathname: string, boundHost: string) {
    const outlet = new HttpOutlet(response)
    try {
      const { headers, url = '' } = request
      const objection = objectionTo(headers, boundHost, { publicUrl, allowOrigins })
      if (objection) throw new HttpFault(403, objection)
      if (headers.origin && allowOrigins.includes(headers.origin) && shareWithPage(request, response)) return
      if (wantsCost(headers)) {
        response.setHeader(headers['a2a-extensions'] ? 'A2A-Extensions' : 'X-A2A-Extensions', COST_EXTENSION)
      }
      const query = new URLSearchParams(url.slice(pathname.length))
      const address = decoded(pathname).replace(/\/$/, '')
      if (address === '/mcp') {
        mcp ??= import('../mcp/endpoint.ts').then(({ McpEndpoint }) => new McpEndpoint(site))
        return await (await mcp).serve(request, response, outlet)
      }
      for (const [pattern, route] of ROUTES) {
        const found = pattern.exec(address)
        if (found) return await route({ site, request, response, outlet, query, path: found.groups ?? {} })
      }
      throw new HttpFault(404, "Nothing is served here. An agent's card is at /agents/ID/.well-known/agent-card.json.")
    } catch (error) {
      const fault = faultOf(error)
      outlet.refuse(fault, restFailure(fault))
    }
  }

  return {
    take(request, response, boundHost) {
      const [pathname = ''] = (request.url ?? '').split('?', 1)
      if (!OWN_PATHS.test(pathname)) return false
      open.add(response)
      void serve(request, response, pathname, boundHost).finally(() => open.delete(response))
      return true
    },
    async listenGrpc(host, port, httpPort) {
      const server = await (await import('./grpc.ts')).listenGrpc(site, host, port, httpPort)
      site.grpcPort = server.port
      stopGrpc = server.close
      return addressOf(isWildcard(host) ? 'localhost' : host, server.port)
    },
    async close() {
      stopGrpc?.()
      for (const response of open) response.destroy()
      await (await mcp)?.close()
      await reception.courier.stop()
    },
  }
}

/** Lets the page read the reply. Returns true if the request only asked for that, and has been answered. */
function shareWithPage({ method, headers }: IncomingMessage, response: ServerResponse): boolean {
  response.setHeader('Access-Control-Allow-Origin', headers.origin ?? '')
  response.setHeader(
    'Access-Control-Expose-Headers',
    'A2A-Extensions, X-A2A-Extensions, ETag, Retry-After, Mcp-Session-Id',
  )
  response.setHeader('Vary', 'Origin')
  if (method !== 'OPTIONS') return false
  response
    .writeHead(204, {
      'Access-Control-Allow-Methods': 'GET, POST, DELETE',
      'Access-Control-Allow-Headers': headers['access-control-request-headers'] ?? '',
      'Access-Control-Allow-Private-Network': 'true',
      'Access-Control-Max-Age': '600',
    })
    .end()
  return true
}

function addressIn(text: string, what: string): URL {
  const url = URL.parse(text.trim())
  if (url && /^https?:$/.test(url.protocol) && !/[?#@*]/.test(text)) return url
  throw new Refusal('bad-input', `${what} must be an address such as http://localhost:5173, which "${text}" is not.`)
}

function decoded(pathname: string): string {
  try {
    return decodeURIComponent(pathname)
  } catch {
    throw new HttpFault(400, 'The address has a "%" that encodes nothing.')
  }
}
