import { type Part, readableText } from '../domain/a2a.ts'
import type { EnvelopeHead } from '../domain/events.ts'
import type { Finding } from '../domain/remote.ts'
import { SUMMARY_CHARS } from '../domain/wire.ts'
import { HIDDEN } from '../net/echo.ts'
import type { Journal } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import { type Crossing, recordCrossing, scrub } from '../store/wiretap.ts'
import type { TaskRecord } from '../tasks/task-table.ts'
import { error } from './check-card.ts'
import { type Credential, credentialFor } from './credential.ts'
import { clip, objectIn, shown } from './foreign-json.ts'
import { type Arrival, type Http, tooLarge } from './http.ts'
import { faultIn } from './read-error.ts'
import { Unreadable } from './read-parts.ts'
import { readReply, type Update } from './read-reply.ts'
import { withoutSplitSecrets } from './read-split-secrets.ts'
import { RemoteFault } from './remote-fault.ts'
import type { Route } from './routes.ts'
import { type Operation, type Request, spellRequest } from './spell-request.ts'

export const MAX_TASK_BYTES = 128 * 2 ** 20
const MAX_TASK_EVENTS = 200_000
/** A fast stream gives way to other runs after this long. */
const SLICE_MS = 4

interface LineParts {
  store: Store
  journal: Journal
  http: Http
}

/** One task's calls along one route. Each request is on record before it leaves, and each answer as it arrives. */
export class Line {
  readonly route: Route
  readonly #parts: LineParts
  readonly #task: TaskRecord
  readonly #credential: Credential
  readonly #streamed = { bytes: 0, events: 0, gaveWayAt: performance.now() }

  constructor(parts: LineParts, task: TaskRecord, route: Route, token: string | undefined) {
    this.route = route
    this.#parts = parts
    this.#task = task
    this.#credential = credentialFor(token, route.scheme, route.dialect)
  }

  /** Yields what arrives. An event that cannot be read is yielded as such, since the rest of its stream may be good. */
  async *call(operation: Operation, signal: AbortSignal): AsyncGenerator<Update | Unreadable> {
    const request = spellRequest(this.route, operation)
    const { method, verb, url, body = null } = request
    const hidden = Object.keys(this.#credential.headers).map((name) => [name, HIDDEN])
    const carriage = { verb, url: url.href, headers: { ...request.headers, ...Object.fromEntries(hidden) } }
    const summary = 'message' in operation ? preview(operation.message.parts) : operation.taskId
    const requestSeq = this.#record({ kind: 'request', method }, { body, summary }, carriage)
    await this.#parts.store.committed()

    const arrivals = await this.#carry(operation, request, signal)
    for await (const raw of withoutSplitSecrets(arrivals, this.#credential.secrets)) {
      // What the other side echoes of the token must not reach an artifact or a prompt either.
      const arrival = { ...raw, body: scrub(raw.body, this.#credential.secrets) }
      const { body, streamed, status, headers } = arrival
      const read = faultIn(arrival) ?? this.#read(operation, arrival)
      const head = {
        kind: streamed ? 'event' : 'reply',
        method: read instanceof RemoteFault ? 'error' : read.kind,
        requestSeq,
      } as const
      const findings = [...this.#checkEnvelope(request, arrival), ...findingsOf(read)]
      this.#record(head, { body, ...describe(read), ...(findings.length > 0 && { findings }) }, { status, headers })
      if (streamed) await this.#count(arrival)
      if (read instanceof RemoteFault && !(streamed && read instanceof Unreadable)) throw read
      yield read
    }
  }

  /** For an operation with one reply. */
  async ask(operation: Operation, signal: AbortSignal): Promise<Update> {
    for await (const update of this.call(operation, signal)) if (!(update instanceof Unreadable)) return update
    throw new RemoteFault('dropped', 'Its reply was empty.')
  }

  async #count({ sizeBytes }: Arrival): Promise<void> {
    const streamed = this.#streamed
    streamed.bytes += sizeBytes
    if (streamed.bytes > MAX_TASK_BYTES) throw tooLarge(MAX_TASK_BYTES)
    if (++streamed.events > MAX_TASK_EVENTS)
      throw new RemoteFault('oversized', 'It sent over 200,000 events, the limit for one task.')
    if (performance.now() - streamed.gaveWayAt < SLICE_MS) return
    await this.#parts.store.committed()
    streamed.gaveWayAt = performance.now()
  }

  async #carry({ name }: Operation, request: Request, signal: AbortSignal): Promise<AsyncIterable<Arrival>> {
    const url = new URL(request.url)
    for (const [key, value] of Object.entries(this.#credential.query)) url.searchParams.set(key, value)
    const signed = { ...request, url, headers: { ...request.headers, ...this.#credential.headers } }
    if (this.route.binding !== 'GRPC') return this.#parts.http.send(signed, signal)
    return (await import('./grpc.ts')).sendGrpc(this.route, name, signed, signal)
  }

  #read({ name }: Operation, { body }: Arrival): Update | Unreadable {
    if (typeof body === 'string') return new Unreadable('5.1', `${shown(body)} is not JSON.`)
    try {
      return readReply(objectIn(body).result ?? body, this.route, name === 'get' || name === 'cancel')
    } catch (flaw) {
      if (flaw instanceof Unreadable) return flaw
      throw flaw
    }
  }

  #checkEnvelope(request: Request, { body, status = 200 }: Arrival): Finding[] {
    if (this.route.binding !== 'JSONRPC' || this.route.dialect === 'early' || status >= 300) return []
    const { jsonrpc, id, result } = objectIn(body)
    if (jsonrpc !== '2.0') return [error('9.1', 'The reply is not a JSON-RPC 2.0 response.')]
    return result && id !== objectIn(request.body).id
      ? [error('9.3', `The reply has the id ${shown(id)}, not its request's.`)]
      : []
  }

  #record(
    head: Omit<EnvelopeHead, 'from' | 'to'>,
    content: Omit<Crossing, 'envelope' | 'carriage'>,
    carriage: Omit<Crossing['carriage'], 'binding' | 'dialect'>,
  ): number {
    const { agent, senders } = this.#task
    const ends = head.kind === 'request' ? { from: senders[0], to: agent } : { from: agent, to: senders[0] }
    const { binding, dialect } = this.route
    const crossing = { ...content, envelope: { ...ends, ...head }, carriage: { binding, dialect, ...carriage } }
    return recordCrossing(this.#parts.journal, this.#task, crossing, this.#credential.secrets)
  }
}

const preview = (parts: Part[]) => clip(readableText(parts), SUMMARY_CHARS)

function describe(read: Update | RemoteFault): Pick<Crossing, 'summary' | 'state'> {
  if (read instanceof RemoteFault) return { summary: clip(read.message, SUMMARY_CHARS) }
  const { kind, status, artifacts } = read
  const said = preview(status?.parts ?? artifacts.flatMap(({ parts }) => parts))
  if (!status || kind === 'message') return { summary: said }
  return { state: status.state, summary: said ? `${status.state}: ${said}` : status.state }
}

function findingsOf(read: Update | RemoteFault): Finding[] {
  if (read instanceof Unreadable) return [error(read.section, read.flaw)]
  return read instanceof RemoteFault ? [] : read.findings
}
