import type { Carriage, Fact } from '../domain/events.ts'
import { FILE_REFERENCE, MAX_FILE_BYTES } from '../domain/files.ts'
import { Refusal } from '../domain/refusal.ts'
import {
  homeTeamId,
  MAX_RUN_FILE_BYTES,
  MAX_RUN_FILE_EVENTS,
  RUN_FILE_FORMAT,
  RUN_FILE_VERSION,
} from '../domain/run-file.ts'
import { isChunk } from '../domain/wire.ts'
import { EVENT_COLUMNS, type JournalRow, toEvent } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import type { RunTable } from '../tasks/run-table.ts'
import type { TeamVersions } from '../teams/team-versions.ts'
import { chunkText } from '../wire/entry.ts'
import { type PrivateParts, privateValues } from './private-values.ts'
import { publicTeam } from './public-team.ts'
import { mapTexts, REMOVED, Redactor } from './redactor.ts'

const PAGE_ROWS = 500
/** The fields of facts that hold a name or a word of the format, not someone's text. */
const SPARED = new Set('type state kind via basis scope severity agent senders parentId payer earner'.split(' '))

/** Where a chunk has its text, in any dialect. */
const STREAMED = new Set<string | undefined>(['text', 'content', 'summary'])
/** Where a file that is too small to be stored apart has its base64, in any dialect. */
const BYTES = new Set<string | undefined>(['raw', 'bytes', 'data', 'fileWithBytes', 'blob'])

export interface WriteParts extends PrivateParts {
  runs: RunTable
  versions: TeamVersions
}

type Row = JournalRow & { carriage: string | null; body: string | null }

/** The file's text, in pieces, of which some are empty. The same run always gives the same text. */
export function* writeRunFile(parts: WriteParts, runId: string): Generator<string> {
  let sizeBytes = 0
  for (const piece of pieces(parts, runId)) {
    sizeBytes += Buffer.byteLength(piece)
    if (sizeBytes > MAX_RUN_FILE_BYTES) throw tooLarge(`${MAX_RUN_FILE_BYTES / 2 ** 20} MB`)
    yield piece
  }
}

function* pieces(parts: WriteParts, runId: string): Generator<string> {
  const { store, runs, versions } = parts
  const loaded = versions.load(runs.get(runId).teamHash)
  const redactor = new Redactor(privateValues(parts, runId, loaded))
  store.flush()
  // A run that is still at work is written as it stands now.
  const { events = 0, lastSeq = 0 } =
    store
      .sql<{ events: number; lastSeq: number }>(
        'select count(*) as events, max(seq) as lastSeq from journal where run_id = ?',
      )
      .get(runId) ?? {}
  if (events > MAX_RUN_FILE_EVENTS) throw tooLarge(`${MAX_RUN_FILE_EVENTS.toLocaleString('en-US')} events`)
  yield line({ format: RUN_FILE_FORMAT, version: RUN_FILE_VERSION, team: publicTeam(loaded.team, redactor) })

  const streams = new Map<string, Map<number, string>>()
  const fileHashes = new Set<string>()
  for (const page of pagesOf(store, runId, lastSeq)) {
    for (const row of page) {
      for (const [, , hash = ''] of `${row.fact}${row.body}`.matchAll(FILE_REFERENCE)) fileHashes.add(hash)
      const [stream, text] = streamedIn(row) ?? []
      if (stream && text) streams.set(stream, (streams.get(stream) ?? new Map()).set(row.seq, text))
    }
    yield ''
  }
  for (const hash of fileHashes) {
    const bytes = store.sql<{ bytes: Buffer }>('select bytes from files where hash = ?').get(hash)?.bytes
    if (bytes && bytes.length <= MAX_FILE_BYTES && !redactor.holdsSecret(bytes))
      yield line({ file: hash, base64: bytes.toString('base64') })
  }

  const edits = streamEdits(streams.values(), redactor)
  const requests = new Map<number | undefined, number>()
  let seq = 0
  const spell = (row: Row) => {
    const { at, taskId, fact, envelope } = toEvent(row)
    const edit = edits.get(row.seq)
    const clean = (text: string, field?: string) => {
      if (edit && STREAMED.has(field) && text === edit.before) return edit.after
      return BYTES.has(field) && redactor.holdsSecret(Buffer.from(text, 'base64')) ? REMOVED : redactor.text(text)
    }
    seq += 1
    if (envelope?.kind === 'request') requests.set(row.seq, seq)
    const head = { seq, at, taskId, fact: mapTexts(publicFact(fact), clean, SPARED) }
    if (!envelope) return line(head)
    const { headers: _, ...carriage }: Partial<Carriage> = JSON.parse(row.carriage ?? '{}')
    return line({
      ...head,
      envelope: { ...envelope, requestSeq: requests.get(envelope.requestSeq) },
      carriage: row.carriage ? { ...carriage, url: carriage.url && clean(carriage.url) } : undefined,
      body: row.body === null ? undefined : mapTexts(JSON.parse(row.body), clean),
    })
  }
  for (const page of pagesOf(store, runId, lastSeq)) yield page.map(spell).join('')
  yield line({ end: { events: seq } })
}

/** Only envelopes bring their bodies: a step's result is for going on with a run, which no one can from a file. */
function* pagesOf(store: Store, runId: string, lastSeq: number): Generator<Row[]> {
  const rows = store.sql<Row>(
    `select ${EVENT_COLUMNS}, carriage, iif(envelope is null, null, body) as body from journal
     where run_id = ? and seq > ? and seq <= ? order by seq limit ${PAGE_ROWS}`,
  )
  for (let page = rows.all(runId, 0, lastSeq); page.length > 0; page = rows.all(runId, page.at(-1)?.seq, lastSeq))
    yield page
}

/** The stream that a row adds text to, and that text. */
function streamedIn(row: Row): [stream: string, text: string] | undefined {
  const { taskId, fact, envelope: head } = toEvent(row)
  if (fact.type === 'draft') return [`draft ${taskId}`, fact.text]
  if (fact.type === 'chunk') return [`chunk ${taskId} ${fact.artifactId}`, fact.text]
  if (!head || !isChunk(head)) return undefined
  return [`wire ${head.requestSeq}`, chunkText({ ...row, fact, head, sizeBytes: 0, trouble: null })]
}

/** A model streams a key in pieces, none of which is the key. By `seq`, the pieces that must change. */
function streamEdits(streams: Iterable<Map<number, string>>, redactor: Redactor) {
  const edits = new Map<number, { before: string; after: string }>()
  for (const stream of streams) {
    const cleaned = redactor.stream([...stream.values()])
    for (const [index, [seq, before]] of [...stream].entries()) {
      const after = cleaned[index] ?? ''
      if (after !== before) edits.set(seq, { before, after })
    }
  }
  return edits
}

function publicFact(fact: Fact): object {
  if (fact.type === 'run-started') return { ...fact, teamId: homeTeamId(fact), forkOf: undefined }
  return { ...fact, entryId: undefined }
}

const line = (value: object) => `${JSON.stringify(value)}\n`

function tooLarge(limit: string): Refusal {
  const remedy = 'Its envelopes can still be saved with: switchboard log RUN --json'
  return new Refusal('limit', `This run has more than ${limit}, the limit for a run file. ${remedy}`)
}
