import { registerHooks } from 'node:module'
import { basename } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { dataOf, type Part, textOf } from '../domain/a2a.ts'
import { messageOf } from '../domain/refusal.ts'
import { artifactFrom, partsFrom, textFrom } from './module-output.ts'
import {
  type ChunkOptions,
  DIRECT_REPLY,
  fileStamp,
  type ModuleWork,
  type Report,
  type Request,
} from './skill-protocol.ts'

const MAX_OUTPUT_CHARACTERS = 32_000_000
const MAX_CHUNKS = 200_000

/** Tells of each of the user's own files as it is imported, so that an edit to any of them is noticed. */
export function watchImports(onImport: (file: string, stamp: string) => void): void {
  const seen = new Set<string>()
  registerHooks({
    resolve(specifier, context, next) {
      const resolved = next(specifier, context)
      const { url } = resolved
      if (url.startsWith('file:') && !url.includes('/node_modules/') && !seen.has(url)) {
        seen.add(url)
        onImport(fileURLToPath(url), fileStamp(fileURLToPath(url)))
      }
      return resolved
    },
  })
}

/** One run of a user's handler, inside the skill's process. */
export class ModuleCall {
  readonly #work: ModuleWork
  readonly #report: (report: Report) => void
  readonly #aborter = new AbortController()
  readonly #requests = new Map<number, PromiseWithResolvers<Part[]>>()
  #lastRequest = 0
  #outputCharacters = 0
  #chunks = 0
  #hasEnded = false

  constructor(work: ModuleWork, report: (report: Report) => void) {
    this.#work = work
    this.#report = report
  }

  async run(onLoadFailed: () => void): Promise<void> {
    const { file, input } = this.#work
    let stage = 'could not be loaded'
    try {
      const { default: handler } = await import(/* @vite-ignore */ pathToFileURL(file).href)
      if (typeof handler !== 'function') throw new Error('its default export must be a function (input, task).')
      stage = 'failed'
      this.#aborter.signal.throwIfAborted()
      this.#end(this.#counted({ type: 'done', parts: partsFrom(await handler(input, this.#task())) }))
    } catch (error) {
      if (stage !== 'failed') onLoadFailed()
      const line = error instanceof Error && error.stack?.split(`${basename(file)}:`)[1]?.match(/^\d+/)
      const message = `${basename(file)} ${stage}${line ? ` at line ${line}` : ''}: ${messageOf(error).slice(0, 4000)}`
      this.#end({ type: 'refused', code: 'skill-failed', message })
    }
  }

  reply({ request, parts = [], error }: { request: number; parts?: Part[]; error?: string }): void {
    const waiting = this.#requests.get(request)
    this.#requests.delete(request)
    if (error === undefined) waiting?.resolve(parts)
    else waiting?.reject(new Error(error))
  }

  /** A handler that waits is left waiting, so that no `catch` of its own takes a pause for a failure. */
  abort(): void {
    this.#aborter.abort()
    if (this.#requests.size > 0) this.#end({ type: 'dropped' })
  }

  #task() {
    return {
      message: this.#work.message,
      signal: this.#aborter.signal,
      write: (text: unknown) => this.#tell({ type: 'write', text: textFrom(text, 'task.write') }),
      artifact: (artifact: unknown, { append, lastChunk }: ChunkOptions = {}) => {
        const options = { append: append && true, lastChunk: lastChunk && true }
        this.#tell({ type: 'artifact', artifact: artifactFrom(artifact), options })
      },
      reply: (value: unknown) => {
        const parts = partsFrom(value)
        if (parts.length === 0) throw new TypeError('task.reply needs text or data.')
        this.#tell({ type: 'artifact', artifact: { artifactId: DIRECT_REPLY, parts }, options: {} })
      },
      ask: async (question: unknown) =>
        textOf(await this.#request({ type: 'ask', question: textFrom(question, 'task.ask') })),
      delegate: async (agent: unknown, sent: unknown) => {
        const message = typeof sent === 'string' ? sent : partsFrom(sent)
        if (message.length === 0) throw new TypeError('task.delegate needs a message.')
        const parts = await this.#request({ type: 'delegate', agent: textFrom(agent, 'task.delegate'), message })
        return { text: textOf(parts), data: dataOf(parts) }
      },
      reject: (reason: unknown = 'The skill declined this task.') => {
        this.#end({ type: 'refused', code: 'rejected', message: messageOf(reason).slice(0, 4000) })
        throw new DOMException('The task was rejected.', 'AbortError')
      },
    }
  }

  #request(asked: Request): Promise<Part[]> {
    const request = ++this.#lastRequest
    const waiting = Promise.withResolvers<Part[]>()
    this.#tell({ ...asked, request })
    this.#requests.set(request, waiting)
    if (this.#aborter.signal.aborted) this.#end({ type: 'dropped' })
    return waiting.promise
  }

  #tell(report: Report): void {
    if (!this.#hasEnded && !this.#aborter.signal.aborted) this.#report(this.#counted(report))
  }

  #counted(report: Report): Report {
    this.#outputCharacters += JSON.stringify(report).length
    if (++this.#chunks > MAX_CHUNKS) throw new RangeError('it sent over 200,000 chunks. Send fewer, longer ones.')
    if (this.#outputCharacters <= MAX_OUTPUT_CHARACTERS) return report
    throw new RangeError(`its output is over ${MAX_OUTPUT_CHARACTERS / 1e6} MB. Write large results to a file.`)
  }

  #end(report: Report): void {
    if (this.#hasEnded) return
    this.#hasEnded = true
    this.#report(this.#aborter.signal.aborted ? { type: 'dropped' } : report)
  }
}
