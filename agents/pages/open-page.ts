import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { A2A_CHANNEL, type PageCard } from '../domain/page.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { clip, listIn, objectIn, textIn } from '../remote/foreign-json.ts'
import type { Operation } from '../tools/operation.ts'
import { Gate } from './gate.ts'
import {
  type PageHost,
  type PageLink,
  type PageTarget,
  type PageTool,
  type ReplyEnvelope,
  type RequestEnvelope,
  replyEnvelope,
  type ToPage,
} from './page-link.ts'

const DESCRIPTION_CHARS = 2000
const MAX_SKILLS = 50
/** A fresh page gets this many looks to show anything, and fewer once it has shown its tools or its card. */
const LOOKS = { inAll: 40, afterSign: 6, everyMs: 50 }

export type ToolReply = { result?: Json; error?: string }

interface PageEvents {
  onThink(thinkId: string, request: Json | undefined): void
  onGone(reason: string): void
}

export function requestEnvelope(type: RequestEnvelope['type'], method: string, params: JsonObject): RequestEnvelope {
  return { channel: A2A_CHANNEL, type, payload: { jsonrpc: '2.0', id: randomUUID(), method, params } }
}

/** One document, from when it starts to load until it is closed or left. All tasks of its agent share it. */
export class OpenPage {
  readonly address: string
  /** Resolves once it has had time to say what it offers, or is gone. */
  readonly ready: Promise<void>
  tools: Operation[] = []
  card: PageCard | undefined
  /** How the card came, until a task has put that on the wire. */
  greeting: { request: RequestEnvelope; reply: ReplyEnvelope } | undefined
  /** Its own id for each of our conversations. */
  readonly contexts = new Map<string, string>()
  /** Who waits for replies, by the id of the request or the call. */
  readonly replies = new Map<string, (reply: ReplyEnvelope) => void>()
  readonly results = new Map<string, (reply: ToolReply) => void>()
  readonly #events: PageEvents
  readonly #gate = new Gate()
  readonly #life = new AbortController()
  readonly #cardRequest = requestEnvelope('request', 'GetAgentCard', {})
  #link: PageLink | undefined

  constructor(host: PageHost, target: PageTarget, events: PageEvents) {
    this.address = target.address
    this.#events = events
    this.ready = this.#open(host, target)
  }

  /** Aborted when the page is gone, with a `Refusal` that says why. */
  get signal(): AbortSignal {
    return this.#life.signal
  }

  get isLoaded(): boolean {
    return this.#link !== undefined
  }

  send(message: ToPage): void {
    if (!this.signal.aborted) this.#link?.send(message)
  }

  show(): void {
    if (!this.signal.aborted) this.#link?.show()
  }

  close(reason: string): void {
    if (this.#end(reason)) this.#link?.close()
  }

  /** A page may begin to listen at any time, so it is asked until it has answered. */
  askForCard(): void {
    if (!this.card) this.send({ kind: 'a2a', envelope: this.#cardRequest })
  }

  async #open(host: PageHost, target: PageTarget): Promise<void> {
    try {
      this.#link = await host.open(target)
    } catch (error) {
      return this.close(`The page could not be opened. ${messageOf(error)}`)
    }
    if (this.signal.aborted) return this.#link.close()
    this.#link.onGone((reason) => this.#end(reason))
    this.#link.onMessage((message) => this.#hear(message))
    for (let left = LOOKS.inAll; left > 0 && !this.signal.aborted; left--) {
      this.askForCard()
      await sleep(LOOKS.everyMs)
      if (this.card && this.tools.length > 0) return
      if (this.card || this.tools.length > 0) left = Math.min(left, LOOKS.afterSign)
    }
  }

  #end(reason: string): boolean {
    if (this.signal.aborted) return false
    this.#life.abort(new Refusal('remote-failed', reason))
    this.#events.onGone(reason)
    return true
  }

  #hear(unchecked: unknown): void {
    if (this.signal.aborted) return
    try {
      const message = this.#gate.admit(unchecked)
      if (message.kind === 'tools') this.tools = operationsOf(message.tools)
      else if (message.kind === 'tool-result') this.results.get(message.callId)?.(message)
      else if (message.kind === 'think') this.#events.onThink(message.thinkId, message.request)
      else this.#hearEnvelope(replyEnvelope.safeParse(message.envelope).data)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      this.close(`Switchboard closed the page. ${error.message}`)
    }
  }

  #hearEnvelope(reply: ReplyEnvelope | undefined): void {
    if (!reply) return
    const { id, result } = reply.payload
    if (id !== this.#cardRequest.payload.id) this.replies.get(id)?.(reply)
    else if (isJsonObject(result) && !this.card) {
      this.card = { ...described(result), skills: listIn(result.skills).slice(0, MAX_SKILLS).map(described) }
      this.greeting = { request: this.#cardRequest, reply }
    }
  }
}

function described(value: Json): { name: string; description: string } {
  const { name, description } = objectIn(value)
  return { name: clip(textIn(name) ?? '', 200), description: clip(textIn(description) ?? '', DESCRIPTION_CHARS) }
}

function operationsOf(tools: PageTool[]): Operation[] {
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()].map((tool) => {
    const { $schema: _, ...schema } = tool.inputSchema ?? {}
    return {
      name: tool.name,
      description: clip(tool.description || tool.name, DESCRIPTION_CHARS),
      parameters: { properties: {}, ...schema, type: 'object' },
      changes: tool.annotations?.readOnlyHint !== true,
    }
  })
}
