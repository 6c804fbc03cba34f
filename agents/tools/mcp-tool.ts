import type { CallToolResult, Client } from '@modelcontextprotocol/client'
import { extension } from 'mime-types'
import type { Json, JsonObject, Part } from '../domain/a2a.ts'
import { filePart } from '../domain/files.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { excessOf } from '../net/json-bounds.ts'
import { untilAborted } from '../net/until-aborted.ts'
import { causeOf } from '../net/web.ts'
import type { Files } from '../store/files.ts'
import { scrub } from '../store/wiretap.ts'
import type { Launch, McpServer, McpServers } from './mcp-servers.ts'
import { type Call, type Connector, failure, type Operation, type Outcome, quoted } from './operation.ts'

const MAX_DESCRIPTION_CHARS = 2000
const MAX_BLOCKS = 200
const STDERR_SHOWN_CHARS = 1500
/** A call's own signal ends it. The library's limit of a minute must not come first. */
const NO_TIMEOUT_MS = 2 ** 31 - 1

export class McpTool implements Connector {
  readonly #id: string
  readonly #servers: McpServers
  readonly #files: Files
  readonly #launch: () => Launch
  #death: string | undefined

  constructor(id: string, servers: McpServers, files: Files, launch: () => Launch) {
    this.#id = id
    this.#servers = servers
    this.#files = files
    this.#launch = launch
  }

  async operations(signal: AbortSignal): Promise<Operation[]> {
    const { tools } = await this.#ask(signal, true, (client) => client.listTools(undefined, { signal }))
    return tools.map(({ name, title, description, annotations, inputSchema: { $schema: _, ...schema } }) => ({
      name,
      description: (description || title || name).slice(0, MAX_DESCRIPTION_CHARS),
      parameters: { properties: {}, ...schema } as JsonObject,
      changes: annotations?.readOnlyHint !== true,
    }))
  }

  prepare(signal: AbortSignal): Promise<unknown> {
    return this.#ask(signal, false, async () => null)
  }

  async call({ operation: { name, changes }, args, signal, note }: Call): Promise<Outcome> {
    const send = (client: Client) => client.callTool({ name, arguments: args }, { signal, timeout: NO_TIMEOUT_MS })
    const result = await this.#ask(signal, !changes, send).finally(() => {
      if (this.#death) note(`${this.#death}\nIt was started again.`)
      this.#death = undefined
    })
    const { content, structuredContent, isError } = result
    const parts = content.slice(0, MAX_BLOCKS).map((block) => this.#partOf(block, name))
    if (content.length > MAX_BLOCKS) parts.push({ text: `${content.length - MAX_BLOCKS} more items were left out.` })
    const said = parts.flatMap(({ text }) => text ?? []).join('\n')
    if (isError) throw failure(said || 'The server reported an error, and gave no reason.')
    if (!said && structuredContent !== undefined) parts.push(quoted(this.#id, JSON.stringify(structuredContent)))
    return { parts: parts.length ? parts : [{ text: 'Done. It returned nothing.' }], data: structuredContent as Json }
  }

  async test(signal: AbortSignal): Promise<string> {
    const { length } = await this.operations(signal)
    const about = await this.#ask(signal, false, async (client) => client.getServerVersion() ?? null)
    return `${about?.name.slice(0, 100) ?? 'The server'} answers, and has ${length} tool${length === 1 ? '' : 's'}.`
  }

  /** Nothing leaves here with a secret in it. A request is sent again only where that can do no harm. */
  async #ask<Result>(signal: AbortSignal, mayRepeat: boolean, send: (client: Client) => Promise<Result>) {
    const launch = this.#launch()
    const onRestart = (dead: McpServer) => {
      this.#death = this.#explain(launch, dead, 'had stopped.')
    }
    const once = async (server: McpServer, isFirst: boolean): Promise<{ result: Result } | undefined> => {
      let isConnected = false
      try {
        const client = await untilAborted(server.ready, signal)
        isConnected = true
        const result = await send(client)
        const excess = excessOf(result)
        if (excess) throw new RangeError(`its result ${excess}, the limit.`)
        return { result: scrub(result, launch.secrets) }
      } catch (error) {
        signal.throwIfAborted()
        const { status } = Object(error)
        // A server that has forgotten the session turns a request away before it runs it.
        const isForgotten = status === 404 || status === 400
        if (!isConnected || isForgotten || (launch.url && error instanceof TypeError)) void server.end()
        const message = this.#explain(launch, server, whatHappened(error, launch, isConnected, server.isDead))
        if (!(isFirst && isConnected && server.isDead && (mayRepeat || isForgotten))) throw failure(message)
        this.#death = message
        return undefined
      }
    }
    for (let isFirst = true; ; isFirst = false) {
      const done = await this.#servers.use(launch, (server) => once(server, isFirst), onRestart)
      if (done) return done.result
    }
  }

  #explain({ secrets }: Launch, { stderr, isDead }: McpServer, what: string): string {
    // Cut only after scrubbing, so that no half of a secret is left.
    const end = isDead ? scrub(stderr, secrets).trim().slice(-STDERR_SHOWN_CHARS) : ''
    const message = `The MCP server "${this.#id}" ${scrub(what, secrets).slice(0, STDERR_SHOWN_CHARS)}`
    return end ? `${message} Its last output:\n${end}` : message
  }

  #partOf(block: CallToolResult['content'][number], operation: string): Part {
    if (block.type === 'text') return quoted(this.#id, block.text)
    if (block.type === 'resource_link') {
      return quoted(this.#id, [`${block.name}: ${block.uri}`, block.description].filter(Boolean).join('\n'))
    }
    const held = block.type === 'resource' ? block.resource : { uri: '', blob: block.data, mimeType: block.mimeType }
    if ('text' in held) return quoted(this.#id, `${held.uri}\n${held.text}`)
    const mediaType = held.mimeType ?? 'application/octet-stream'
    const stem = (held.uri.split('/').at(-1) || operation).replace(/[^\p{L}\p{N}._-]/gu, '_').slice(-100)
    const name = stem.includes('.') ? stem : `${stem}.${extension(mediaType) || 'bin'}`
    const bytes = Buffer.from(held.blob, 'base64')
    if (this.#launch().secrets.some((secret) => secret.length >= 6 && bytes.includes(secret))) {
      return { text: `The file ${name} was left out, because it holds one of the server's secrets.` }
    }
    const part = filePart(this.#files.add(bytes, name, mediaType))
    return { ...part, metadata: { ...part.metadata, from: this.#id } }
  }
}

function whatHappened(error: unknown, { command, url }: Launch, isConnected: boolean, isDead: boolean): string {
  const { code, status, name } = Object(error)
  if (error instanceof Refusal) return `could not start. ${error.message}`
  if (code === 'ENOENT') return `could not start: there is no command "${command}". Install it, or give its full path.`
  if (status === 401 || status === 403 || name === 'UnauthorizedError') {
    return 'refused its credentials. Check the token in its headers.'
  }
  if (url && !isConnected) {
    const cause = status ? `HTTP ${status}` : causeOf(error)
    return `could not be reached (${cause}). Check that it runs and speaks streamable HTTP; most addresses end in /mcp.`
  }
  if (!isConnected) return `could not start (${messageOf(error)}). Check its command and arguments.`
  return isDead ? `stopped during a call (${causeOf(error)}).` : `answered with an error: ${messageOf(error)}`
}
