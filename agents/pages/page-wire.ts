import type { EnvelopeHead, Facts } from '../domain/events.ts'
import type { Journal } from '../store/journal.ts'
import { recordCrossing } from '../store/wiretap.ts'
import type { TaskRecord } from '../tasks/task-table.ts'
import type { ReplyEnvelope, RequestEnvelope } from './page-link.ts'

/** Stands on the wire for the model that a page has been lent. */
const LENT_MODEL = 'lent model'

type Head = Pick<EnvelopeHead, 'kind' | 'method' | 'requestSeq'>

/** Records what crosses a page's bridge for one task. Each method returns the entry's `seq`. */
export class PageWire {
  readonly #journal: Journal
  readonly #task: TaskRecord
  readonly #ends: { from: string; to: string }

  constructor(journal: Journal, task: TaskRecord, from: string, page: string) {
    this.#journal = journal
    this.#task = task
    this.#ends = { from, to: page }
  }

  /** The payload is the body, as it would be over HTTP, and the rest of the envelope stands for the headers. */
  envelope({ channel, type, payload }: RequestEnvelope | ReplyEnvelope, head: Head, about: Facts['wire'] = {}): number {
    return this.#record(this.#ends, 'postMessage', head, payload, about, { channel, type })
  }

  request(envelope: RequestEnvelope): number {
    return this.envelope(envelope, { kind: 'request', method: envelope.payload.method })
  }

  tool(message: object, head: Head, summary: string): number {
    return this.#record(this.#ends, 'WebMCP', head, message, { summary })
  }

  thought(message: object, head: Head, summary: string): number {
    return this.#record({ from: this.#ends.to, to: LENT_MODEL }, 'think', head, message, { summary })
  }

  #record(
    { from, to }: { from: string; to: string },
    verb: string,
    head: Head,
    body: unknown,
    about: Facts['wire'],
    headers?: Record<string, string>,
  ): number {
    const isRequest = head.kind === 'request'
    const envelope = { ...head, ...(isRequest ? { from, to } : { from: to, to: from }) }
    const address = isRequest && { verb, url: `postmessage://${this.#ends.to}` }
    const carriage = { binding: 'JSONRPC', dialect: '1.0', ...address, headers } as const
    return recordCrossing(this.#journal, this.#task, { ...about, envelope, body, carriage })
  }
}
