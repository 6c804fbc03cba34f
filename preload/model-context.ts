import type { FromPage, ToPage } from '../agents/pages/page-link.ts'

interface Tool {
  name: string
  title?: string
  description: string
  inputSchema?: object
  annotations?: { readOnlyHint?: boolean; untrustedContentHint?: boolean }
  execute(input: unknown, options: { signal: AbortSignal; taskId?: string }): unknown
}

/**
 * Gives the page WebMCP's `document.modelContext`. This function's source is run in the page's own world, so it can use
 * nothing from outside itself. Messages cross between the worlds as JSON text.
 */
export function installModelContext(send: (json: string) => void, listen: (hear: (json: string) => void) => void) {
  const tools = new Map<string, { listing: Omit<Tool, 'execute'>; execute: Tool['execute'] }>()
  const calls = new Map<string, AbortController>()
  const listings = () => [...tools.values()].map(({ listing }) => listing)
  const tell = (message: { kind: FromPage['kind']; [field: string]: unknown }) => send(JSON.stringify(message))
  const invalid = (message: string) => new DOMException(message, 'InvalidStateError')

  let untold = false
  function changed(): void {
    if (untold) return
    untold = true
    queueMicrotask(() => {
      untold = false
      tell({ kind: 'tools', tools: listings() })
      context.dispatchEvent(new Event('toolchange'))
    })
  }

  async function run(name: string, input: unknown, options: Parameters<Tool['execute']>[1]): Promise<unknown> {
    const execute = tools.get(name)?.execute
    if (!execute) throw new DOMException(`The page has no tool "${name}" now.`, 'NotFoundError')
    return execute(input, options)
  }

  class ModelContext extends EventTarget {
    ontoolchange: ((event: Event) => void) | null = null

    async registerTool(tool: Tool, { signal }: { signal?: AbortSignal } = {}): Promise<void> {
      const { name, title, description, inputSchema, annotations, execute } = tool
      if (typeof execute !== 'function') throw new TypeError('A tool needs an execute function.')
      if (typeof name !== 'string' || !/^[\w.-]{1,128}$/.test(name))
        throw invalid('A tool needs a name of up to 128 letters, digits, ".", "-" and "_".')
      if (typeof description !== 'string' || !description) throw invalid(`The tool "${name}" needs a description.`)
      if (tools.has(name)) throw invalid(`A tool named "${name}" is already registered.`)
      if (inputSchema !== undefined && (typeof inputSchema !== 'object' || Array.isArray(inputSchema)))
        throw new TypeError(`The inputSchema of "${name}" must be an object.`)
      signal?.throwIfAborted()
      const hints = {
        readOnlyHint: Boolean(annotations?.readOnlyHint),
        untrustedContentHint: Boolean(annotations?.untrustedContentHint),
      }
      const listing = JSON.parse(JSON.stringify({ name, title, description, inputSchema, annotations: hints }))
      tools.set(name, { listing, execute })
      signal?.addEventListener('abort', () => tools.delete(name) && changed(), { once: true })
      changed()
    }

    async getTools() {
      return structuredClone(listings()).map((listing) => ({ ...listing, origin, window }))
    }

    async executeTool({ name }: Tool, input: unknown = {}, { signal = new AbortController().signal } = {}) {
      signal.throwIfAborted()
      const result = await run(name, typeof input === 'string' ? JSON.parse(input) : input, { signal })
      return typeof result === 'string' ? result : (JSON.stringify(result) ?? null)
    }
  }

  const context = new ModelContext()
  context.addEventListener('toolchange', (event) => context.ontoolchange?.(event))
  Object.defineProperty(document, 'modelContext', { value: context, enumerable: true, configurable: true })

  listen(async (json) => {
    const message: ToPage = JSON.parse(json)
    if (message.kind === 'tool-cancel') calls.get(message.callId)?.abort()
    if (message.kind !== 'tool-call') return
    const { callId, name, input } = message
    const call = new AbortController()
    calls.set(callId, call)
    try {
      tell({ kind: 'tool-result', callId, result: await run(name, input, { signal: call.signal, taskId: callId }) })
    } catch (error) {
      tell({ kind: 'tool-result', callId, error: error instanceof Error ? error.message : String(error) })
    } finally {
      calls.delete(callId)
    }
  })
}
