import { isChunk, literalPattern } from '../domain/wire.ts'
import { chunkText, streamOf, type WireEntry } from './entry.ts'

const BEFORE_CHARS = 9
const AFTER_CHARS = 120

/** As typed; as it is spelt inside a JSON string; and as copied from indented JSON. */
export const spellingsOf = (text: string) => [
  ...new Set([text, JSON.stringify(text).slice(1, -1), text.replaceAll('": ', '":')]),
]

/** Looks for a text in envelopes that are given to it in order, forward or backward. */
export class WireSearch {
  /** By request, the end of its streamed text that the next chunk will touch. Always shorter than the text sought. */
  readonly seams: Map<string, string>
  readonly #inText: RegExp
  readonly #inJson: RegExp
  readonly #seamChars: number
  readonly #backward: boolean

  constructor(text: string, backward: boolean, seams: Record<string, string> = {}) {
    this.#inText = new RegExp(literalPattern(text), 'iu')
    this.#inJson = new RegExp(spellingsOf(text).map(literalPattern).join('|'), 'iu')
    this.#seamChars = text.length - 1
    this.#backward = backward
    this.seams = new Map(Object.entries(seams))
  }

  /** The text around the match, or undefined if there is none. */
  find(entry: WireEntry): string | undefined {
    return this.#findStreamed(entry) ?? excerpt(entry.body ?? '', this.#inJson)
  }

  #findStreamed(entry: WireEntry): string | undefined {
    const stream = String(streamOf(entry))
    if (!isChunk(entry.head)) {
      this.seams.delete(stream)
      return undefined
    }
    const seam = this.seams.get(stream) ?? ''
    const joined = this.#backward ? chunkText(entry) + seam : seam + chunkText(entry)
    const from = this.#backward ? 0 : Math.max(0, joined.length - this.#seamChars)
    this.seams.set(stream, joined.slice(from, from + this.#seamChars))
    return excerpt(joined, this.#inText)
  }
}

function excerpt(text: string, pattern: RegExp): string | undefined {
  const at = text.search(pattern)
  if (at < 0) return undefined
  const from = Math.max(0, at - BEFORE_CHARS)
  return (from > 0 ? '…' : '') + text.slice(from, at + AFTER_CHARS)
}
