import type { Part } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import type { ChunkOptions, Report, Request, SkillArtifact, ToProcess, Work } from './skill-protocol.ts'

/** What a module can do to its task. When the task pauses, `ask` and `delegate` never settle. */
export interface SkillHost {
  write(text: string): void
  artifact(artifact: SkillArtifact, options?: ChunkOptions): void
  ask(question: string): Promise<string>
  delegate(agent: string, message: string | Part[]): Promise<Part[]>
}

interface Order {
  skillId: string
  work: Work
  timeoutSeconds: number
}

/** The call's line to its process. */
export interface Line {
  reply(reply: Omit<Extract<ToProcess, { type: 'reply' }>, 'type' | 'call'>): void
  /** `finished`: the handler has ended. Otherwise it may still be running. */
  hangUp(reason: 'finished' | 'abandoned' | 'timed-out'): void
}

/** One run of a handler, as the engine sees it: passes reports to the host, and times the silences. */
export class SkillCall {
  readonly order: Order
  readonly #host: SkillHost | undefined
  readonly #signal: AbortSignal
  readonly #outcome = Promise.withResolvers<Part[]>()
  readonly result = this.#outcome.promise
  readonly #onAbort = () => this.fail(this.#signal.reason)
  #line?: Line
  #silence?: NodeJS.Timeout
  #openRequests = 0
  hasEnded = false

  /** Only a module needs a `host`. */
  constructor(order: Order, host: SkillHost | undefined, signal: AbortSignal) {
    this.order = order
    this.#host = host
    this.#signal = signal
    signal.addEventListener('abort', this.#onAbort)
  }

  connect(line: Line): void {
    this.#line = line
  }

  hear(report: Report): void {
    if (this.hasEnded) return
    try {
      if (report.type === 'write') this.#host?.write(report.text)
      else if (report.type === 'artifact') this.#host?.artifact(report.artifact, report.options)
      else if (report.type === 'ask' || report.type === 'delegate') void this.#serve(report)
      else if (report.type === 'refused') this.fail(new Refusal(report.code, report.message), 'finished')
      else if (report.type === 'done') {
        this.#end('finished')
        this.#outcome.resolve(report.parts)
      }
    } catch (error) {
      this.fail(error)
    }
    this.timeSilence()
  }

  fail(error: unknown, reason: Parameters<Line['hangUp']>[0] = 'abandoned'): void {
    this.#end(reason)
    this.#outcome.reject(error)
  }

  timeSilence(): void {
    if (this.hasEnded || this.#openRequests > 0) {
      clearTimeout(this.#silence)
      this.#silence = undefined
    } else this.#silence = this.#silence?.refresh() ?? this.#startTimer()
  }

  #startTimer(): NodeJS.Timeout {
    const { skillId, timeoutSeconds } = this.order
    const message = `The skill "${skillId}" timed out: it was silent for ${timeoutSeconds} s. Make it quicker, or raise its timeoutSeconds.`
    return setTimeout(() => this.fail(new Refusal('skill-failed', message), 'timed-out'), timeoutSeconds * 1000)
  }

  async #serve(asked: Request & { request: number }): Promise<void> {
    const { request } = asked
    if (!this.#host) return
    this.#openRequests += 1
    try {
      const parts =
        asked.type === 'ask'
          ? [{ text: await this.#host.ask(asked.question) }]
          : await this.#host.delegate(asked.agent, asked.message)
      if (!this.hasEnded) this.#line?.reply({ request, parts })
    } catch (error) {
      if (!(error instanceof Refusal)) this.fail(error)
      else if (!this.hasEnded) this.#line?.reply({ request, error: error.message })
    }
    this.#openRequests -= 1
    this.timeSilence()
  }

  #end(reason: Parameters<Line['hangUp']>[0]): void {
    if (this.hasEnded) return
    this.hasEnded = true
    clearTimeout(this.#silence)
    this.#signal.removeEventListener('abort', this.#onAbort)
    this.#line?.hangUp(reason)
  }
}
