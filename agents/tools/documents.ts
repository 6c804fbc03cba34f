import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import { lookup } from 'mime-types'
import { dataOf } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import type { DocumentWork } from '../skills/skill-protocol.ts'
import type { SkillRunner } from '../skills/skill-runner.ts'
import { failure } from './operation.ts'

const CACHED_CHARS = 20_000_000
const FORMATS = new Map<string, DocumentWork['format']>([
  ['application/pdf', 'pdf'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'docx'],
  ['text/html', 'html'],
  ['application/xhtml+xml', 'html'],
])

export interface Document {
  text: string
  title?: string
}

/** Turns files and pages into text. Parsing is left to a process of its own, which can be timed out and ended. */
export class Documents {
  readonly #skills: SkillRunner
  /** Reading on in a long PDF, or searching a folder twice, parses nothing again. Oldest first. */
  readonly #cache = new Map<string, Document>()
  #cachedChars = 0

  constructor(skills: SkillRunner) {
    this.#skills = skills
  }

  /** Undefined for what has no text, such as an image. `url` is what a page's links are relative to. */
  async read(
    { name, url, mediaType, bytes }: { name: string; url?: string; mediaType: string; bytes: Buffer },
    signal: AbortSignal,
  ): Promise<Document | undefined> {
    const declared = mediaType.replace(/;.*/s, '').trim().toLowerCase()
    const type = !declared || declared === 'application/octet-stream' ? lookup(name) || '' : declared
    const charset = /charset="?([\w-]+)/i.exec(mediaType)?.[1]
    const format = FORMATS.get(type)
    if (!format) {
      if (/^image\/(?!svg)/.test(type) || !(type.startsWith('text/') || (isUtf8(bytes) && !bytes.includes(0))))
        return undefined
      const { decodeBuffer } = await import('encoding-sniffer')
      // Only a byte-order mark is looked for: a <meta> tag in plain text means nothing.
      const text = decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8', maxBytes: 4 })
      if (text.includes('\uFFFD') && !isUtf8(bytes))
        throw failure(`${name} is not UTF-8 text. Save it with the encoding UTF-8.`)
      return { text }
    }
    const key = [hash('sha256', bytes), format, charset, url].join()
    const known = this.#cache.get(key)
    if (known) return known
    try {
      const work = { kind: 'document', format, base64: bytes.toString('base64'), charset, url } as const
      const { text, title } = Object(dataOf(await this.#skills.convert(work, signal)))
      return this.#remember(key, { text, title })
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      const cause = error.message.replace(/^The skill "\w+" (.*?)\. .*|^The skill "\w+" /s, 'its reader $1')
      throw failure(`${name} cannot be read as ${format.toUpperCase()}: ${cause.replace(/\.$/, '')}.`)
    }
  }

  #remember(key: string, document: Document): Document {
    if (!this.#cache.has(key)) this.#cachedChars += document.text.length
    this.#cache.set(key, document)
    for (const [oldest, { text }] of this.#cache) {
      if (this.#cachedChars <= CACHED_CHARS) break
      this.#cache.delete(oldest)
      this.#cachedChars -= text.length
    }
    return document
  }
}
