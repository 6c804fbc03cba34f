import { randomUUID } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { toNodeHandler } from '@modelcontextprotocol/node'
import {
  createMcpHandler,
  isInitializeRequest,
  isJSONRPCRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from '@modelcontextprotocol/server'
import type { Load } from '../../../agents/serving/callers.ts'
import { type Fault, faultOf, HttpFault, rpcFailure } from '../a2a/faults.ts'
import type { HttpOutlet } from '../a2a/http-outlet.ts'
import { readJson } from '../a2a/request-body.ts'
import { type Site, tokensIn } from '../a2a/site.ts'
import { recheck } from '../recheck.ts'
import { offersWatch } from './catalogue.ts'
import { type Guest, Passage } from './passage.ts'
import { teamServer, tellToolsChanged } from './team-server.ts'

/** Of one caller. Clients seldom end theirs, so the one that has gone longest unused makes way. */
const MAX_SESSIONS = 256

interface Session {
  transport: SessionTransport
  server: Server
  guest: Guest
}

/** MCP over streamable HTTP. Clients of the 2025 revisions get a session, which their cancels and answers need. */
export class McpEndpoint {
  readonly #site: Site
  /** By caller and then by id, the most recently used last. */
  readonly #sessions = new Map<string, Map<string, Session>>()

  constructor(site: Site) {
    this.#site = site
  }

  /** Host and Origin have been checked. */
  async serve(request: IncomingMessage, response: ServerResponse, outlet: HttpOutlet): Promise<void> {
    const { headers, method } = request
    const { callers } = this.#site.workbench
    const guest = { identify: () => this.#site.identify(headers), secrets: tokensIn(headers) }
    let check: () => unknown = guest.identify
    const welcome = recheck(
      () => check(),
      () => outlet.cut(),
    )
    let release: (() => void) | undefined
    let body: unknown
    try {
      const caller = guest.identify()
      const sessionId = headers['mcp-session-id']
      const isSessionStream = method === 'GET' && sessionId !== undefined
      if (method !== 'POST' && method !== 'DELETE' && !isSessionStream) {
        throw new HttpFault(405, 'This address takes MCP requests by POST.', { allow: 'POST, DELETE' })
      }
      // Only requests count against the rate: a cancel or an answer must always get through.
      const doneReading = callers.admit({ ...caller, rate: null })
      body = await this.#read(request, response, guest, callers.load(caller)).finally(doneReading)
      if (isJSONRPCRequest(body)) release = callers.admit(caller)
      const { fetch, toolsChanged } = await this.#handlerFor(caller.name, guest, sessionId, body)
      const listens = isSessionStream || Object(body).method === 'subscriptions/listen'
      if (listens) check = offersWatch(this.#site, guest, toolsChanged)
      await toNodeHandler({ fetch }, { onerror: console.error })(request, response, body)
    } catch (error) {
      const fault = faultOf(error)
      outlet.refuse(fault, failureOf(fault, isJSONRPCRequest(body) ? body.id : null))
    } finally {
      release?.()
      clearInterval(welcome)
    }
  }

  async close(): Promise<void> {
    const all = [...this.#sessions.values()].flatMap((sessions) => [...sessions.values()])
    await Promise.all(all.map(({ transport }) => transport.close()))
  }

  /** A body that cannot be read is recorded, with its refusal. */
  async #read(request: IncomingMessage, response: ServerResponse, guest: Guest, load: Load): Promise<unknown> {
    try {
      const body = await readJson(request, response, load)
      if (Array.isArray(body)) throw new HttpFault(400, 'Send one message in each request, not a batch.')
      return body
    } catch (error) {
      if (!(error instanceof HttpFault)) throw error
      const { method: verb, headers, url } = request
      const carriage = { binding: 'MCP', verb, url: `http://${headers.host}${url}`, headers } as const
      const { log } = new Passage(this.#site, guest, { method: 'unreadable', body: undefined, carriage })
      const { status, body } = failureOf(error, null)
      log.tell({ kind: 'reply', method: 'error', summary: error.message, body, carriage: { binding: 'MCP', status } })
      throw error
    }
  }

  async #handlerFor(caller: string, guest: Guest, sessionId: string | string[] | undefined, body: unknown) {
    const session = isInitializeRequest(body)
      ? await this.#open(caller, guest)
      : sessionId !== undefined && this.#resume(caller, guest, String(sessionId))
    if (session) {
      const { transport, server } = session
      return { fetch: transport.handleRequest.bind(transport), toolsChanged: () => tellToolsChanged(server) }
    }
    const { fetch, notify } = createMcpHandler(({ era }) => teamServer(this.#site, guest, era))
    return { fetch, toolsChanged: notify.toolsChanged }
  }

  async #open(caller: string, guest: Guest): Promise<Session> {
    const sessions = this.#sessions.get(caller) ?? new Map()
    this.#sessions.set(caller, sessions)
    const id = randomUUID()
    const transport: SessionTransport = new SessionTransport({
      sessionIdGenerator: () => id,
      async onsessioninitialized() {
        sessions.set(id, session)
        if (sessions.size > MAX_SESSIONS) await sessions.values().next().value.transport.close()
      },
    })
    transport.onclose = () => sessions.delete(id)
    const session = { transport, guest, server: teamServer(this.#site, guest, 'legacy') }
    await session.server.connect(transport)
    return session
  }

  /** Another's session looks the same as none, and so does one that an earlier token of this name opened. */
  #resume(caller: string, guest: Guest, id: string): Session {
    const sessions = this.#sessions.get(caller)
    const session = sessions?.get(id)
    if (!sessions || !session || session.guest.secrets[0] !== guest.secrets[0]) {
      throw new HttpFault(404, 'There is no such session. Start another with "initialize".')
    }
    sessions.delete(id)
    sessions.set(id, session)
    return session
  }
}

/** Unlike A2A, MCP sends a refusal of the envelope with its HTTP status. */
function failureOf(fault: Fault, id: unknown) {
  return { ...rpcFailure(fault, id, false), status: fault instanceof HttpFault ? fault.status : 400 }
}
