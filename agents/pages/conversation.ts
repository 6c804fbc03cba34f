import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Artifact, type JsonObject, type Part, readableText } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { hasEnded, isPaused } from '../domain/task-state.ts'
import { clip, objectIn, shown, textIn } from '../remote/foreign-json.ts'
import { Mirror, type Rest } from '../remote/mirror.ts'
import { type RemoteStatus, readReply, type Update } from '../remote/read-reply.ts'
import { withoutSourceMark } from '../remote/spell-request.ts'
import type { Files } from '../store/files.ts'
import { Ending } from '../tasks/activation.ts'
import { ask } from '../work/ask.ts'
import type { Output } from '../work/output.ts'
import { requestEnvelope } from './open-page.ts'
import type { ReplyEnvelope, RequestEnvelope } from './page-link.ts'
import type { PageTask } from './page-task.ts'

const SPOKEN = { dialect: '1.0', binding: 'JSONRPC' } as const
const STATUS_CHARS = 20_000
const POLL_MS = 500
const ANSWER_SECONDS = 60

/** A task over A2A: rounds of one message each, with a question between them. A round is played only once. */
export class Conversation {
  readonly #task: PageTask
  readonly #files: Files
  readonly #contextKey: string
  readonly #rests: Rest[] = []
  #contextId: string | undefined

  constructor(task: PageTask, files: Files) {
    const { caller, contextId } = task.activation.task
    this.#task = task
    this.#files = files
    this.#contextKey = JSON.stringify([caller, contextId])
    this.#contextId = task.page.contexts.get(this.#contextKey)
  }

  async run(output: Output): Promise<Artifact[]> {
    const { activation } = this.#task
    let parts = this.#files.inflate(activation.task.message.parts).map(withoutSourceMark)
    output.adopt(this.#rests.at(-1)?.artifacts.map((artifact) => this.#takeIn(artifact)) ?? [])
    for (let round = 0; ; round++) {
      const play = () => this.#task.working(activation.signal, (signal) => this.#play(parts, output, signal))
      const rest = this.#rests[round] ?? (await activation.attempt(play))
      this.#rests[round] = rest
      const { state } = rest.status
      const said = clip(readableText(rest.status.parts), STATUS_CHARS)
      if (hasEnded(state)) this.#task.recall = undefined
      if (state === 'completed') return rest.artifacts.map((artifact) => this.#takeIn(artifact))
      if (hasEnded(state)) throw new Ending(state, said || 'The page gave no reason.')
      if (state === 'auth-required')
        throw fault(`The page wants a sign-in. Do that in the page, and ask again. ${said}`)
      const question = said || 'The page needs more input, and does not say what.'
      parts = [{ text: await ask(activation, `page/answer-${round}`, question) }]
    }
  }

  async #play(parts: Part[], output: Output, signal: AbortSignal): Promise<Rest> {
    const before = this.#rests.at(-1)
    const mirror = new Mirror(before?.artifacts ?? [], (chunk, ...how) => output.add(this.#takeIn(chunk), ...how))
    let status: RemoteStatus | undefined
    let aside: Part[] = []
    const hear = (update: Update) => {
      if (update.kind === 'message' && this.#task.idInPage) aside = update.status?.parts ?? []
      // A stream may open with the task as it stood before the answer.
      else if (update.kind !== 'task' || update.status?.stamp !== before?.status.stamp) status = update.status ?? status
      this.#learn(update)
      mirror.take(update)
      return isAtRest(status)
    }
    const ids = { ...(this.#contextId && { contextId: this.#contextId }), ...this.#id('taskId') }
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: parts as JsonObject[], ...ids }
    await this.#task.activation.recorded()
    await this.#exchange(requestEnvelope('stream-request', 'SendStreamingMessage', { message }), signal, hear)
    while (!isAtRest(status)) {
      if (!this.#task.idInPage) throw fault("The page's stream ended without a task or a message.")
      const look = (update: Update) => {
        hear(update)
        status = update.status ?? status
        return true
      }
      await this.#exchange(requestEnvelope('request', 'GetTask', this.#id('id')), signal, look)
      if (!isAtRest(status)) await sleep(POLL_MS, undefined, { signal })
    }
    return mirror.rest(status, aside)
  }

  /** Sends a request and hears its replies, each as it comes, until they end or `hear` has had enough. */
  #exchange(request: RequestEnvelope, signal: AbortSignal, hear: (update: Update) => boolean): Promise<void> {
    const { page, wire } = this.#task
    const { id, method } = request.payload
    signal.throwIfAborted()
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    const requestSeq = wire.request(request)
    const silence = setTimeout(
      () => reject(fault(`The page did not answer ${method} within ${ANSWER_SECONDS} s.`)),
      ANSWER_SECONDS * 1000,
    )
    const abort = () => reject(signal.reason)
    signal.addEventListener('abort', abort)
    page.replies.set(id, (reply) => {
      clearTimeout(silence)
      try {
        const update = this.#read(reply, requestSeq)
        if (update && !hear(update) && reply.type === 'stream-event') return
        resolve()
      } catch (error) {
        reject(error)
      }
      page.replies.delete(id)
    })
    page.send({ kind: 'a2a', envelope: request })
    return promise.finally(() => {
      clearTimeout(silence)
      signal.removeEventListener('abort', abort)
      page.replies.delete(id)
    })
  }

  /** A reply is recorded even if it cannot be used. Undefined for the end of a stream. */
  #read(reply: ReplyEnvelope, requestSeq: number): Update | undefined {
    const { result, error } = reply.payload
    const isStream = reply.type !== 'response'
    let update: Update | undefined
    try {
      if (error)
        throw fault(`The page answered with an error: ${clip(textIn(objectIn(error).message) ?? shown(error), 2000)}`)
      if (reply.type !== 'stream-end' || result) update = readReply(result, SPOKEN, !isStream)
      return update
    } finally {
      const method = error ? 'error' : (update?.kind ?? reply.type)
      const findings = update?.findings.length ? update.findings : undefined
      const head = { kind: isStream ? 'event' : 'reply', method, requestSeq } as const
      this.#task.wire.envelope(reply, head, { state: update?.status?.state, findings })
    }
  }

  #learn({ kind, taskId, contextId }: Update): void {
    const task = this.#task
    if (contextId) task.page.contexts.set(this.#contextKey, contextId)
    this.#contextId = contextId ?? this.#contextId
    if (!taskId || kind === 'message') return
    if (task.idInPage && task.idInPage !== taskId)
      throw fault('The page told of another task than the one asked about.')
    task.idInPage = taskId
    task.recall = () => {
      const envelope = requestEnvelope('request', 'CancelTask', { id: taskId })
      task.wire.request(envelope)
      task.page.send({ kind: 'a2a', envelope })
    }
  }

  #id(field: string): JsonObject {
    return this.#task.idInPage ? { [field]: this.#task.idInPage } : {}
  }

  /** An artifact's metadata is left out, because marks such as checked sources are only ours to give. */
  #takeIn({ metadata: _, ...artifact }: Artifact): Artifact {
    return { ...artifact, parts: this.#files.internForeign(artifact.parts) }
  }
}

function isAtRest(status: RemoteStatus | undefined): status is RemoteStatus {
  return status !== undefined && (hasEnded(status.state) || isPaused(status.state))
}

const fault = (message: string) => new Refusal('remote-failed', message.trim())
