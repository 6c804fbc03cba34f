import { isJsonObject, type Json, type JsonObject, type Part } from '../domain/a2a.ts'
import { listIn, objectIn, shown, textIn } from './foreign-json.ts'
import { RemoteFault } from './remote-fault.ts'
import { withoutSourceMark } from './spell-request.ts'

/** Servers keep each streamed chunk as a part, so a long answer has tens of thousands. */
const MAX_PARTS = 100_000

/** A reply that cannot be used, and the section of the specification that it goes against. */
export class Unreadable extends RemoteFault {
  readonly section: string
  readonly flaw: string

  constructor(section: string, flaw: string) {
    super('garbled', `Its reply is not valid A2A (section ${section}): ${flaw}`)
    this.section = section
    this.flaw = flaw
  }
}

/**
 * The parts of a message or an artifact in any dialect. A part that cannot be read spoils the reply: leaving it out
 * would pass off some of an answer as all of it. `boxedData`: the protocol buffers of 0.3 wrap data once more.
 */
export function readParts(holder: JsonObject, boxedData: boolean): Part[] {
  const parts = holder.parts ?? holder.content ?? []
  if (!Array.isArray(parts)) throw new Unreadable('4.1.6', `The parts are ${shown(parts)}, not a list.`)
  if (parts.length > MAX_PARTS) {
    throw new RemoteFault('oversized', `Its reply has more than ${MAX_PARTS.toLocaleString('en-US')} parts, the limit.`)
  }
  return listIn(parts).map((part) => readPart(part, boxedData))
}

export function readPart(value: Json, boxedData: boolean): Part {
  const part = objectIn(value)
  const file = objectIn(part.file)
  const filename = textIn(part.filename ?? file.name)
  const mediaType = textIn(part.mediaType ?? part.mimeType ?? file.mimeType)
  const content = contentOf(part, file, boxedData)
  if (!content) throw new Unreadable('4.1.6', `The part ${shown(value)} has no text, data, bytes or address.`)
  return withoutSourceMark({
    ...content,
    ...(filename && { filename }),
    ...(mediaType && { mediaType }),
    metadata: objectIn(part.metadata),
  })
}

function contentOf(part: JsonObject, file: JsonObject, boxedData: boolean): Part | undefined {
  const tag = part.kind ?? part.type
  if (typeof part.text === 'string') return { text: part.text }
  const raw = part.raw ?? file.bytes ?? file.fileWithBytes ?? (tag === 'file' ? part.data : undefined)
  if (typeof raw === 'string') return { raw: base64Of(raw) }
  const url = textIn(part.url ?? part.uri ?? file.uri ?? file.fileWithUri)
  if (url) return { url }
  const { data } = part
  if (data === undefined || tag === 'text' || tag === 'file') return undefined
  return { data: boxedData && !tag && isJsonObject(data) ? (data.data ?? {}) : data }
}

function base64Of(text: string): string {
  if (/[^\w+/=\s-]/.test(text)) throw new Unreadable('4.1.6', `A file's bytes are not base64: ${shown(text)}.`)
  return Buffer.from(text, 'base64').toString('base64')
}
