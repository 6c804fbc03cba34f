import type { JSONRPCMessage, MessageExtraInfo, RequestId, Server, Transport } from '@modelcontextprotocol/server'
import { SUMMARY_CHARS } from '../../../agents/domain/wire.ts'
import { faultOf, HttpFault, rpcFailure } from '../a2a/faults.ts'
import { checkDepth } from '../a2a/request-body.ts'
import type { Site } from '../a2a/site.ts'
import { type Guest, Passage } from './passage.ts'

/** Lets each message into an MCP server as its caller's, and records both directions as they pass the transport. */
export class Tap {
  readonly #site: Site
  readonly #guest: Guest
  readonly #open = new Map<unknown, { passage: Passage; release?: () => void }>()
  /** By the id of a question that was put to the client, the request that it came from. */
  readonly #asked = new Map<unknown, RequestId | undefined>()

  constructor(site: Site, guest: Guest) {
    this.#site = site
    this.#guest = guest
  }

  passage(id: unknown): Passage {
    const open = this.#open.get(id)
    if (!open) throw new HttpFault(409, 'This request has been canceled.')
    return open.passage
  }

  /** The SDK makes the transports and connects them itself, so this is the one place to come between. */
  attach(server: Server): void {
    const connect = server.connect.bind(server)
    server.connect = (transport) => this.#connect(transport, connect)
  }

  async #connect(transport: Transport, connect: Server['connect']): Promise<void> {
    const send = transport.send.bind(transport)
    transport.send = async (message, options) => {
      const { store } = this.#site.workbench
      if (!store.failure.aborted) this.#tell(message, options?.relatedRequestId)
      // An error acknowledges nothing, and the SDK gives it its HTTP status only if it is sent at once.
      if (!('error' in message)) await store.committed()
      return send(message, options)
    }
    await connect(transport)
    const deliver = transport.onmessage
    transport.onmessage = (message, extra) => {
      try {
        this.#hear(message, extra)
      } catch (error) {
        if (!('method' in message && 'id' in message)) return
        // The client may have gone, and then there is nobody to tell.
        send(rpcFailure(faultOf(error), message.id, false).body as JSONRPCMessage).catch(() => {})
        return
      }
      deliver?.(message, extra)
    }
  }

  #hear(body: JSONRPCMessage, extra: MessageExtraInfo | undefined): void {
    checkDepth(body)
    const http = extra?.request
    const carriage = {
      binding: 'MCP',
      verb: http?.method,
      url: http?.url,
      headers: http && Object.fromEntries(http.headers),
    } as const
    if (!('method' in body)) {
      this.#open.get(this.#asked.get(body.id))?.passage.log.hear({ method: 'answer', body, carriage })
      this.#asked.delete(body.id)
      return
    }
    const request = { method: body.method.slice(0, 80), body, carriage }
    const canceled = body.method === 'notifications/cancelled' && this.#open.get(body.params?.requestId)
    if (canceled && !('id' in body)) {
      canceled.passage.log.hear(request)
      this.#end(body.params?.requestId)
      return
    }
    const passage = new Passage(this.#site, this.#guest, request)
    if (!('id' in body)) passage.log.record()
    else if (this.#open.has(body.id)) throw new HttpFault(409, 'A request with this id is open already.')
    else this.#open.set(body.id, { passage, release: this.#guest.admit?.(passage.caller) })
  }

  #tell(body: JSONRPCMessage, relatedId: RequestId | undefined): void {
    const carriage = { binding: 'MCP' } as const
    if ('method' in body) {
      if ('id' in body) this.#asked.set(body.id, relatedId)
      const summary = String(body.params?.message ?? '').slice(0, SUMMARY_CHARS)
      this.#open.get(relatedId)?.passage.log.tell({ kind: 'event', method: body.method, summary, body, carriage })
      return
    }
    const passage = this.#open.get(body.id)?.passage
    const about =
      'error' in body
        ? { method: 'error', summary: body.error.message.slice(0, SUMMARY_CHARS) }
        : { method: body.result.isError && !passage?.state ? 'error' : 'result', state: passage?.state }
    passage?.log.tell({ kind: 'reply', ...about, body, carriage })
    this.#end(body.id)
  }

  #end(id: unknown): void {
    this.#open.get(id)?.release?.()
    this.#open.delete(id)
  }
}
