import { existsSync } from 'node:fs'
import type { Client, StreamableHTTPClientTransport, Transport } from '@modelcontextprotocol/client'
import type { Settings } from '../domain/mcp-secrets.ts'
import { MAX_MESSAGE_BYTES } from '../net/capped.ts'
import { untilAborted } from '../net/until-aborted.ts'
import { boundedFetch } from './bounded-fetch.ts'
import { DEFAULT_TIMEOUT_SECONDS, failure } from './operation.ts'

const IDLE_MS = 300_000
const STDERR_KEPT_CHARS = 20_000

/** How to reach a server, secrets included. */
export type Launch = Settings & { cwd: string; secrets: string[]; timeoutSeconds?: number }

/** One connection to an MCP server, and for a command its process. */
export class McpServer {
  readonly ready: Promise<Client>
  /** The end of what the process wrote to standard error. */
  stderr = ''
  isDead = false
  #transport: Transport | StreamableHTTPClientTransport | undefined
  #ending: Promise<void> | undefined

  constructor(launch: Launch) {
    this.ready = this.#connect(launch)
    this.ready.catch(() => this.end())
  }

  end(): Promise<void> {
    this.isDead = true
    this.#ending ??= this.#hangUp().catch(() => {})
    return this.#ending
  }

  async #hangUp(): Promise<void> {
    const transport = this.#transport
    if (transport && 'terminateSession' in transport) {
      await untilAborted(transport.terminateSession(), AbortSignal.timeout(1000)).catch(() => {})
    }
    await transport?.close()
  }

  async #connect({ url, headers, command = '', args, env, cwd, timeoutSeconds = 0 }: Launch): Promise<Client> {
    const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client')
    const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio')
    if (this.isDead) throw failure('Switchboard is closing.')
    if (url) {
      const options = { requestInit: { headers }, redirectPolicy: 'same-origin', fetch: boundedFetch } as const
      this.#transport = new StreamableHTTPClientTransport(new URL(url), options)
    } else {
      if (!existsSync(cwd)) throw failure(`There is no folder ${cwd} to start it in. Correct its cwd.`)
      const stdio = new StdioClientTransport({
        command,
        args,
        env,
        cwd,
        stderr: 'pipe',
        maxBufferSize: MAX_MESSAGE_BYTES,
      })
      stdio.stderr?.on('data', (chunk) => {
        this.stderr = (this.stderr + chunk).slice(-STDERR_KEPT_CHARS)
      })
      this.#transport = stdio
    }
    // Its log would go to standard output, which may be the command line's JSON.
    const client = new Client({ name: 'switchboard', version: '1' }, { logger: {} })
    client.onclose = () => {
      this.isDead = true
    }
    await client.connect(this.#transport, { timeout: Math.max(timeoutSeconds, DEFAULT_TIMEOUT_SECONDS) * 1000 })
    return client
  }
}

interface Entry {
  server: McpServer
  users: number
  idle?: NodeJS.Timeout
}

/** The servers that are running. Each is started on first use, shared by all tasks, and ended when idle. */
export class McpServers {
  readonly #entries = new Map<string, Entry>()
  readonly #ending = new Set<Promise<void>>()
  #isClosed = false

  /** `onRestart` is given a server that died while nobody was using it. */
  async use<Result>(
    launch: Launch,
    work: (server: McpServer) => Promise<Result>,
    onRestart: (dead: McpServer) => void,
  ): Promise<Result> {
    if (this.#isClosed) throw failure('Switchboard is closing. Run the prompt again.')
    const key = JSON.stringify({ ...launch, timeoutSeconds: undefined })
    const known = this.#entries.get(key)
    if (known?.server.isDead) {
      if (known.users === 0) onRestart(known.server)
      this.#retire(key, known)
    }
    const entry = this.#entries.get(key) ?? { server: new McpServer(launch), users: 0 }
    this.#entries.set(key, entry)
    clearTimeout(entry.idle)
    entry.users += 1
    try {
      return await work(entry.server)
    } finally {
      entry.users -= 1
      if (entry.server.isDead) this.#retire(key, entry)
      else if (entry.users === 0) entry.idle = setTimeout(() => this.#retire(key, entry), IDLE_MS).unref()
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true
    for (const [key, entry] of this.#entries) this.#retire(key, entry)
    await Promise.all(this.#ending)
  }

  #retire(key: string, entry: Entry): void {
    clearTimeout(entry.idle)
    if (this.#entries.get(key) === entry) this.#entries.delete(key)
    const ending = entry.server.end().then(() => void this.#ending.delete(ending))
    this.#ending.add(ending)
  }
}
