import type { IncomingHttpHeaders } from 'node:http'
import { VersionNotSupportedError } from '@a2a-js/sdk/errors'
import { readableText } from '../../../agents/domain/a2a.ts'
import type { Binding } from '../../../agents/domain/remote.ts'
import { type Caller, COST_EXTENSION } from '../../../agents/domain/serving.ts'
import { SUMMARY_CHARS } from '../../../agents/domain/wire.ts'
import type { Telling } from '../../../agents/serving/visit.ts'
import { recheck } from '../recheck.ts'
import { abilitiesOf } from './abilities.ts'
import { type Codec, type Operation, type Outcome, statusIn } from './dialect.ts'
import { type Failure, type Fault, faultOf } from './faults.ts'
import { perform, stateOf } from './operations.ts'
import { type Site, tokensIn } from './site.ts'
import { withoutWebhookSecrets } from './webhook-secrets.ts'

/** One request from a known caller, as its binding hands it over. */
export interface Call {
  caller: Caller
  /** Undefined: the entry agent. */
  agent: string | undefined
  binding: Binding
  codec: Codec
  method: string
  body: unknown
  verb?: string
  url?: string
  headers: IncomingHttpHeaders
  /** Validates the request. */
  read(): Operation
  wrap(result: unknown): unknown
  fail(fault: Fault): Failure
}

/** The way back to the caller. All that it is given has been recorded. */
export interface Outlet {
  /** Aborts when the caller has gone. */
  signal: AbortSignal
  reply(body: unknown): void
  /** Resolves once the caller can take more. */
  events(bodies: unknown[]): Promise<void>
  end(): void
  /** Before the first event, or in the middle of a stream. */
  refuse(fault: Fault, failure: Failure): void
  /** Drops the connection, even if the caller reads nothing. */
  cut(): void
}

/** Answers a call in any binding and dialect, and records both directions as they were on the wire. */
export async function answer(site: Site, call: Call, outlet: Outlet): Promise<void> {
  const { reception, store } = site.workbench
  const { caller, codec, headers, binding, verb, url } = call
  const { loaded, agent } = site.find(call.agent)
  const { dialect } = codec
  const { body, secrets } = withoutWebhookSecrets(call.body)
  const request = { method: call.method.slice(0, 80), body, carriage: { binding, dialect, verb, url, headers } }
  const arrival = { loaded, agent, caller, request, wantsCost: wantsCost(headers) }
  const visit = reception.visit({ ...arrival, secrets: [...secrets, ...tokensIn(headers)] })
  const tell = (kind: Telling['kind'], outcome: Outcome, operation: Operation) => {
    const sent = call.wrap(codec.write(outcome, operation.name))
    const kept = 'config' in outcome || 'configs' in outcome ? withoutWebhookSecrets(sent).body : sent
    const status = kind === 'reply' && verb ? 200 : undefined
    visit.tell({ kind, ...describe(outcome), body: kept, carriage: { binding, dialect, status } })
    return sent
  }
  const welcome = recheck(
    () => reception.visit({ ...arrival, ...site.find(agent), caller: site.identify(headers) }),
    () => outlet.cut(),
  )

  let operation: Operation | undefined
  let kind: Telling['kind'] = 'reply'
  try {
    const asked = call.read()
    operation = asked
    if ('message' in asked) Object.assign(request, { summary: brief(readableText(asked.message.parts)) })
    const outcome = await perform(asked, {
      visit,
      signal: outlet.signal,
      mayReplyDirectly: dialect !== 'early',
      takesFiles: () => abilitiesOf(loaded.team, agent).takesFiles,
      extendedCard: () => site.card(agent, dialect, headers.host ?? '', caller),
    })
    if (!(Symbol.asyncIterator in outcome)) {
      if (outlet.signal.aborted) return
      const sent = tell(kind, outcome, asked)
      await store.committed()
      return outlet.reply(sent)
    }
    for await (const batch of outcome) {
      if (outlet.signal.aborted) return
      kind = 'event'
      const sent = batch.map((event) => tell('event', event, asked))
      await store.committed()
      await outlet.events(sent)
    }
    outlet.end()
  } catch (error) {
    if (outlet.signal.aborted) return
    const fault = faultOf(error, operation?.name)
    const failure = call.fail(fault)
    if (!store.failure.aborted) {
      const carriage = { binding, dialect, status: verb ? failure.status : undefined }
      visit.tell({ kind, method: 'error', summary: brief(fault.message), body: failure.body, carriage })
      await store.committed()
    }
    outlet.refuse(fault, failure)
  } finally {
    clearInterval(welcome)
  }
}

export function wantsCost(headers: IncomingHttpHeaders): boolean {
  const asked = String(headers['a2a-extensions'] ?? headers['x-a2a-extensions'] ?? '')
  return asked.split(',').some((uri) => uri.trim() === COST_EXTENSION)
}

/** The major and minor of a version that was asked for; undefined if none was. */
export function versionOf(asked: unknown): string | undefined {
  const text = String(asked ?? '').trim()
  return text ? (/^(\d+\.\d+)(\.\d+)?$/.exec(text)?.[1] ?? text) : undefined
}

export function unsupportedVersion(version: string, spoken: string): Fault {
  return new VersionNotSupportedError(`This interface speaks A2A ${spoken}, not ${version.slice(0, 40)}.`)
}

function describe(outcome: Outcome): Pick<Telling, 'method' | 'state' | 'summary'> {
  const status = statusIn(outcome)
  const parts = 'artifactUpdate' in outcome ? outcome.artifactUpdate.artifact.parts : undefined
  const [method = ''] = Object.keys(outcome)
  return { method, state: status && stateOf(status.state), summary: parts && brief(readableText(parts)) }
}

const brief = (text: string) => text.slice(0, SUMMARY_CHARS)
