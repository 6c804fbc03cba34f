import { randomUUID } from 'node:crypto'
import { messageOf } from '../domain/refusal.ts'
import type { Settings } from '../domain/reports.ts'
import { hasEnded } from '../domain/task-state.ts'
import type { Secrets } from '../store/secrets.ts'
import { blankedHeaders, headerSlot, parseHeaders, tracesUrl } from './collector.ts'
import { runSpans } from './run-spans.ts'
import { readRun, type TraceParts } from './traced-run.ts'

interface Parts extends TraceParts {
  secrets: Secrets
  env: NodeJS.ProcessEnv
}

type Target = NonNullable<Settings['traces']>

const loadOtlp = () => import('./otlp.ts')

/** Sends runs as OpenTelemetry traces: when asked to, and, once a collector is set, each that ends in this process. */
export class Traces {
  readonly #parts: Parts
  readonly #stopListening: () => void
  #queue: string[] = []
  #draining: Promise<void> | undefined

  constructor(parts: Parts) {
    this.#parts = parts
    this.#stopListening = parts.journal.subscribe('', ({ fact, runId }, isOwn) => {
      if (isOwn && fact.type === 'run-state' && hasEnded(fact.state)) this.#ended(runId)
    })
  }

  /** Null turns the export off, and forgets the headers. `headers` replaces those kept for the origin. */
  configure(target: Target | null, headers?: string): Settings {
    const { settings, secrets } = this.#parts
    const traces = target && { url: tracesUrl(target.url), content: target.content }
    parseHeaders(headers ?? '')
    const before = settings.get().traces
    const slot = traces && headerSlot(traces.url)
    if (before && headerSlot(before.url) !== slot) secrets.set(headerSlot(before.url), '')
    if (slot && headers !== undefined) secrets.set(slot, headers)
    return settings.set({ traces })
  }

  hasHeaders(): boolean {
    const { traces } = this.#parts.settings.get()
    return traces !== null && this.#parts.secrets.get(headerSlot(traces.url)) !== undefined
  }

  /** Sends one empty span. Without `headers`, it goes with those kept for the origin. */
  async test(address: string, headers?: string): Promise<void> {
    const url = tracesUrl(address)
    const { post, toSpans } = await loadOtlp()
    const now = Date.now()
    const plan = { key: 'test', parentKey: null, name: 'switchboard test', startMs: now, endMs: now, attributes: {} }
    await post(url, this.#headersFor(url, headers), toSpans(randomUUID(), [plan]))
  }

  async json(runId: string, content: boolean): Promise<string> {
    const { toJson, toSpans } = await loadOtlp()
    return toJson(toSpans(runId, runSpans(readRun(this.#parts, runId, content))))
  }

  /** Returns how many spans were sent. */
  async send(runId: string, target: Target): Promise<number> {
    const url = tracesUrl(target.url)
    const { post, toSpans } = await loadOtlp()
    return post(url, this.#headersFor(url), toSpans(runId, runSpans(readRun(this.#parts, runId, target.content))))
  }

  /** Waits for the traces that are on their way. */
  async close(): Promise<void> {
    this.#parts.store.flush()
    this.#stopListening()
    await this.#draining
  }

  #headersFor(url: string, text = this.#parts.secrets.get(headerSlot(url)) ?? ''): Record<string, string> {
    return { ...blankedHeaders(url, this.#parts.env), ...parseHeaders(text) }
  }

  #ended(runId: string): void {
    const { settings, runs } = this.#parts
    if (!settings.one('traces') || runs.get(runId).importedAt !== null) return
    this.#queue.push(runId)
    this.#draining ??= this.#drain()
  }

  async #drain(): Promise<void> {
    // Whoever waits for the run hears of its end first.
    await new Promise(setImmediate)
    for (let runId = this.#queue.shift(); runId; runId = this.#queue.shift()) {
      try {
        const { traces } = this.#parts.settings.get()
        if (traces) await this.send(runId, traces)
      } catch (error) {
        // Those behind it would each wait as long for the same answer.
        for (const unsent of [runId, ...this.#queue.splice(0)]) this.#note(unsent, messageOf(error))
      }
    }
    this.#draining = undefined
  }

  #note(runId: string, cause: string): void {
    const { store, journal, runs } = this.#parts
    const text = `This run’s trace was not sent. ${cause} To send it again: switchboard trace ${runId}`
    store.unlessFailed(() => journal.append({ runId, taskId: runs.get(runId).rootTaskId }, { type: 'note', text }))
  }
}
