import { createHash, hash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import type * as z from 'zod'
import { isJsonObject, type JsonObject } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import {
  MAX_RUN_FILE_BYTES,
  MAX_RUN_FILE_EVENTS,
  MAX_RUN_FILE_NESTING,
  RUN_FILE_FORMAT,
  RUN_FILE_VERSION,
} from '../domain/run-file.ts'
import type { Team } from '../domain/team.ts'
import { endSchema, eventSchema, fileSchema, headSchema } from './run-file-schema.ts'
import { RunOutline } from './run-outline.ts'

const MAX_LINE_CHARS = 64 * 2 ** 20
const NOT_A_RUN_FILE =
  'This is not a Switchboard run file. Make one with Export in History, or with switchboard export.'

/** A file that has been checked from its first line to its last. */
export interface RunFile {
  /** Of its lines, so that the same file is known again whatever its line endings. */
  digest: string
  team: Team
  files: Buffer[]
  outline: RunOutline
}

/** Reads a stranger's file, and writes nothing. */
export async function readRunFile(pieces: AsyncIterable<string>): Promise<RunFile> {
  const digest = createHash('sha256')
  const files = new Map<string, Buffer>()
  const outline = new RunOutline((fileHash) => files.has(fileHash))
  let team: Team | undefined
  let ended = false

  function take(value: JsonObject): void {
    if (ended) throw new Refusal('bad-input', 'it comes after the end of the run')
    if (!team) team = checked(headSchema, value).team
    else if ('file' in value) {
      const { file, base64 } = checked(fileSchema, value)
      const bytes = Buffer.from(base64, 'base64')
      if (hash('sha256', bytes) !== file) throw new Refusal('bad-input', 'its file does not match its checksum')
      files.set(file, bytes)
    } else if ('end' in value) {
      const { events } = checked(endSchema, value).end
      if (events !== outline.rows.length)
        throw new Refusal('bad-input', `it counts ${events} events, and there are ${outline.rows.length}`)
      outline.close()
      ended = true
    } else outline.add(checked(eventSchema, value))
  }

  let number = 0
  for await (const line of linesOf(pieces)) {
    number += 1
    if (!line) continue
    digest.update(`${line}\n`)
    const value = parsed(line)
    if (!team) checkFormat(value)
    if (outline.rows.length > MAX_RUN_FILE_EVENTS && !ended)
      throw tooLarge(`has more than ${MAX_RUN_FILE_EVENTS.toLocaleString('en-US')} events`)
    try {
      if (!value) throw new Refusal('bad-input', 'it is cut short, or is not a JSON object')
      if (nestsDeeper(value, MAX_RUN_FILE_NESTING))
        throw new Refusal('bad-input', `it is nested more than ${MAX_RUN_FILE_NESTING} deep`)
      take(value)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      throw damaged(`is damaged at line ${number}: ${error.message}`)
    }
  }
  if (!team) throw new Refusal('bad-input', NOT_A_RUN_FILE)
  if (!ended) throw damaged('is cut short: its last line is missing')
  return { digest: digest.digest('hex'), team, files: [...files.values()], outline }
}

async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let [open, sizeBytes] = ['', 0]
  for await (const piece of pieces) {
    sizeBytes += Buffer.byteLength(piece)
    if (sizeBytes > MAX_RUN_FILE_BYTES) throw tooLarge(`is larger than ${MAX_RUN_FILE_BYTES / 2 ** 20} MB`)
    for (const [index, part] of piece.split('\n').entries()) {
      if (index > 0) yield open.trim()
      open = index > 0 ? part : open + part
      if (open.length > MAX_LINE_CHARS) throw tooLarge(`has a line longer than ${MAX_LINE_CHARS / 2 ** 20} MB`)
    }
    await setImmediate()
  }
  yield open.trim()
}

function parsed(line: string): JsonObject | undefined {
  try {
    const value = JSON.parse(line)
    return isJsonObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

function checkFormat(head: JsonObject | undefined): void {
  if (head?.format !== RUN_FILE_FORMAT) throw new Refusal('bad-input', NOT_A_RUN_FILE)
  if (typeof head.version === 'number' && head.version > RUN_FILE_VERSION) {
    const cause = `This run file has format version ${head.version}, and this Switchboard reads up to ${RUN_FILE_VERSION}.`
    throw new Refusal('unsupported', `${cause} Update Switchboard to open it.`)
  }
}

function checked<Schema extends z.ZodType>(schema: Schema, value: JsonObject): z.output<Schema> {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const [issue] = result.error.issues
  throw new Refusal('bad-input', `${issue?.path.join('.')}: ${issue?.message}`.slice(0, 300))
}

function nestsDeeper(value: unknown, room: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return room === 0 || Object.values(value).some((inner) => nestsDeeper(inner, room - 1))
}

function damaged(cause: string): Refusal {
  return new Refusal('bad-input', `The run file ${cause}. Nothing was imported. Ask for it to be exported again.`)
}

function tooLarge(cause: string): Refusal {
  return new Refusal('limit', `The file ${cause}, the limit for a run file. Nothing was imported.`)
}
