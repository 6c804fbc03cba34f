import { isJsonObject, type Json } from '../domain/a2a.ts'
import type { EnvelopeHead, EnvelopeRow, Fact } from '../domain/events.ts'
import { isChunk, SUMMARY_CHARS } from '../domain/wire.ts'

/** An envelope as the journal has it. `body` is there where it was asked for, and for a chunk that left the process. */
export interface WireEntry {
  seq: number
  at: number
  runId: string
  taskId: string
  fact: Fact
  head: EnvelopeHead
  sizeBytes: number
  trouble: EnvelopeRow['trouble'] | null
  carriage: string | null
  body: string | null
}

export type StoredEntry = Omit<WireEntry, 'fact' | 'head'> & { fact: string; envelope: string }

/** Only short bodies are parsed to look for an error, since a long one would be read whole for each listing. */
export const TROUBLE = `case
  when fact ->> 'state' in ('failed', 'rejected') then 'error'
  when carriage is null then null
  when carriage ->> 'status' >= 400 or envelope ->> 'method' = 'error' then 'error'
  when envelope ->> 'kind' != 'request' and octet_length(body) < 65536 and body ->> 'error' is not null then 'error'
  when fact ->> 'findings' is not null then (select min(value ->> 'severity') from json_each(fact, '$.findings'))
end`

export function entryColumns(withBodies: boolean): string {
  const body = withBodies
    ? 'body'
    : `iif(carriage is not null and envelope ->> 'method' = 'artifactUpdate', body, null)`
  return `seq, at, run_id as runId, task_id as taskId, fact, envelope, carriage, octet_length(body) as sizeBytes,
          ${TROUBLE} as trouble, ${body} as body`
}

export function toEntry(stored: StoredEntry): WireEntry {
  const { seq, at, runId, taskId, sizeBytes, trouble, carriage, body } = stored
  const fact = JSON.parse(stored.fact)
  return { seq, at, runId, taskId, sizeBytes, trouble, carriage, body, fact, head: JSON.parse(stored.envelope) }
}

export function toRow(entry: WireEntry, summary = summarize(entry)): EnvelopeRow {
  const { seq, at, runId, taskId, sizeBytes, fact, head } = entry
  const state = fact.type === 'task-state' || fact.type === 'wire' ? fact.state : undefined
  const trouble = entry.trouble ?? undefined
  return { seq, at, runId, taskId, sizeBytes, state, trouble, summary: summary.slice(0, SUMMARY_CHARS), ...head }
}

/** The `seq` of the request that an envelope is or answers. */
export const streamOf = ({ seq, head }: WireEntry) => head.requestSeq ?? seq

/** The text that a chunk carries, in any dialect. */
export function chunkText({ fact, body }: WireEntry): string {
  if (fact.type === 'chunk') return fact.text
  let inner: Json | undefined = JSON.parse(body ?? 'null')
  for (const wrapper of ['result', 'artifactUpdate', 'artifact', 'artifacts', 'parts']) {
    if (isJsonObject(inner)) inner = inner[wrapper] ?? inner
  }
  return (Array.isArray(inner) ? inner : [inner ?? null]).map(partText).join('')
}

/** In the early dialect an artifact may itself be a part, with its text under `content`. */
function partText(part: Json): string {
  const text = isJsonObject(part) && (part.text ?? (part.type === 'text' && part.content))
  return typeof text === 'string' ? text : ''
}

function summarize(entry: WireEntry): string {
  const { fact } = entry
  switch (fact.type) {
    case 'task-opened':
      return fact.request
    case 'task-state':
      return fact.text ? `${fact.state}: ${fact.text}` : fact.state
    case 'answered':
      return fact.answer
    case 'chunk':
      return fact.text || (fact.data === undefined ? '' : JSON.stringify(fact.data))
    case 'wire':
      return (isChunk(entry.head) && chunkText(entry)) || (fact.summary ?? fact.state ?? '')
    default:
      return ''
  }
}
