import { hash } from 'node:crypto'
import { ROOT_CONTEXT, SpanKind, SpanStatusCode, TraceFlags, trace } from '@opentelemetry/api'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto'
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer'
import { resourceFromAttributes } from '@opentelemetry/resources'
import { type ReadableSpan, TracerProvider } from '@opentelemetry/sdk-trace'
import { Refusal } from '../domain/refusal.ts'
import type { SpanPlan } from './run-spans.ts'

const TIMEOUT_MS = 5000
/** Collectors commonly refuse a request above 4 MB, and a character takes up to three bytes. */
const BATCH_CHARS = 1_000_000

/** Ids follow from the run's, so that a run that is sent twice is still one trace. */
export function* toSpans(runId: string, plans: Iterable<SpanPlan>): Generator<ReadableSpan> {
  const traceId = hash('sha256', runId).slice(0, 32)
  const idOf = (key: string) => hash('sha256', `${runId}/${key}`).slice(0, 16)
  const ended: ReadableSpan[] = []
  let spanId = ''
  const tracer = new TracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'switchboard' }),
    idGenerator: { generateTraceId: () => traceId, generateSpanId: () => spanId },
    spanProcessors: [
      { onStart() {}, onEnd: (span) => void ended.push(span), async forceFlush() {}, async shutdown() {} },
    ],
  }).getTracer('switchboard')
  for (const { key, parentKey, name, client, startMs, endMs, attributes, error } of plans) {
    spanId = idOf(key)
    const parent = parentKey
      ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId: idOf(parentKey), traceFlags: TraceFlags.SAMPLED })
      : ROOT_CONTEXT
    const known = Object.entries({ ...attributes, 'error.type': error?.type }).filter(
      ([, value]) => value !== undefined,
    )
    const kind = client ? SpanKind.CLIENT : SpanKind.INTERNAL
    const options = { kind, startTime: new Date(startMs), attributes: Object.fromEntries(known) }
    const span = tracer.startSpan(name, options, parent)
    if (error) span.setStatus({ code: SpanStatusCode.ERROR, message: error.reason })
    span.end(new Date(endMs))
    yield* ended.splice(0)
  }
}

export function toJson(spans: Iterable<ReadableSpan>): string {
  return new TextDecoder().decode(JsonTraceSerializer.serializeRequest([...spans]))
}

/** Returns how many spans were sent. */
export async function post(url: string, headers: Record<string, string>, spans: Iterable<ReadableSpan>) {
  const exporter = new OTLPTraceExporter({ url, headers, timeoutMillis: TIMEOUT_MS })
  let sent = 0
  try {
    for (const batch of batches(spans)) {
      const error = await new Promise<Error | undefined>((done) => exporter.export(batch, ({ error }) => done(error)))
      if (error) throw new Refusal('remote-failed', `The collector at ${new URL(url).origin} ${explain(error)}`)
      sent += batch.length
    }
  } finally {
    await exporter.shutdown()
  }
  return sent
}

function* batches(spans: Iterable<ReadableSpan>): Generator<ReadableSpan[]> {
  let batch: ReadableSpan[] = []
  let chars = 0
  for (const span of spans) {
    batch.push(span)
    chars += JSON.stringify(span.attributes).length
    if (chars < BATCH_CHARS) continue
    yield batch
    batch = []
    chars = 0
  }
  if (batch.length > 0) yield batch
}

/** Never the collector's own words, which may repeat a header. */
function explain(error: Error): string {
  const code = 'code' in error ? error.code : undefined
  if (code === 401 || code === 403) return `refused the credentials (HTTP ${code}). Check the headers.`
  if (typeof code === 'number') return `answered HTTP ${code}. Check that the address takes OTLP over HTTP.`
  const cause = typeof code === 'string' ? `could not be reached (${code})` : 'is busy or silent'
  return `${cause}. Check that it is running, and that this is its HTTP port, usually 4318.`
}
