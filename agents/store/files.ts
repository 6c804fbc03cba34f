import { hash } from 'node:crypto'
import type { Artifact, Part } from '../domain/a2a.ts'
import { FILE_SCHEME, type FileRef, isStored, MAX_FILE_BYTES } from '../domain/files.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Store } from './store.ts'

/** Less than this is not worth a row of its own when it turns up inside a recorded body. */
const SHORTEST_FOLDED = 4096
/** Where base64 starts in the dialects of A2A, and in requests to models. */
const BYTES_FIELD = /"(?:raw|bytes|data|fileWithBytes)":"|;base64,/g
const FOLDED = /switchboard-bytes:([\da-f]{64})(?=")/g

/** The bytes of every file, kept once however often it is sent. Tasks, steps and envelopes refer to them by hash. */
export class Files {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  add(bytes: Buffer, name: string, mediaType: string): FileRef {
    if (bytes.length > MAX_FILE_BYTES) {
      throw new Refusal('bad-input', `${name} is larger than ${MAX_FILE_BYTES / 2 ** 20} MB, the limit for a file.`)
    }
    return { url: FILE_SCHEME + this.#keep(bytes), name, mediaType, sizeBytes: bytes.length }
  }

  read(url: string): Buffer {
    const bytes = isStored(url) && this.#find(url.slice(FILE_SCHEME.length))
    if (!bytes) throw new Refusal('not-found', 'That file is not in this data folder.')
    return bytes
  }

  /** Parts with their bytes moved into the store. */
  intern(parts: readonly Part[]): Part[] {
    return parts.map((part) => {
      if (part.raw === undefined) return part
      const { raw, ...rest } = part
      const { url, sizeBytes = 0 } = this.add(Buffer.from(raw, 'base64'), part.filename ?? 'A file', '')
      return { ...rest, url, metadata: { ...part.metadata, sizeBytes } }
    })
  }

  /** The same for parts from another program, which may bring files but not name ours. */
  internForeign(parts: readonly Part[]): Part[] {
    if (parts.some(({ url }) => isStored(url)))
      throw new Refusal('bad-input', `A file's address cannot start with ${FILE_SCHEME}`)
    return this.intern(parts)
  }

  /** Parts with their bytes in them again, for another program. */
  inflate(parts: readonly Part[]): Part[] {
    return parts.map((part) => {
      if (!isStored(part.url)) return part
      const { url: _, metadata: { sizeBytes, ...metadata } = {}, ...rest } = part
      return {
        ...rest,
        raw: this.read(part.url).toString('base64'),
        ...(Object.keys(metadata).length > 0 && { metadata }),
      }
    })
  }

  inflateIn<Holder extends Pick<Artifact, 'parts'>>(holder: Holder): Holder {
    return { ...holder, parts: this.inflate(holder.parts) }
  }

  /** JSON text with long base64 moved into the store. `unfold` gives back exactly the same text. */
  fold(json: string): string {
    if (json.length < SHORTEST_FOLDED) return json
    let folded = ''
    let copied = 0
    for (const field of json.matchAll(BYTES_FIELD)) {
      const start = field.index + field[0].length
      const end = json.indexOf('"', start)
      if (end - start < SHORTEST_FOLDED) continue
      const base64 = json.slice(start, end)
      const bytes = Buffer.from(base64, 'base64')
      if (bytes.toString('base64') !== base64) continue
      folded += `${json.slice(copied, start)}switchboard-bytes:${this.#keep(bytes)}`
      copied = end
    }
    return folded + json.slice(copied)
  }

  unfold(json: string): string {
    return json.replace(FOLDED, (mark, key: string) => {
      const bytes = this.#find(key)
      return bytes?.toString('base64') ?? mark
    })
  }

  #keep(bytes: Buffer): string {
    const key = hash('sha256', bytes)
    // A loose file is one that pruning is about to drop, unless it is wanted again.
    const safe = this.#store.sql('select 1 from files where hash = ? and hash not in loose_files').get(key)
    if (safe) return key
    this.#store.write(() => {
      this.#store.sql('delete from loose_files where hash = ?').run(key)
      this.#store.sql('insert or ignore into files values (?, ?)').run(key, bytes)
    })
    return key
  }

  #find(key: string): Buffer | undefined {
    return this.#store.sql<{ bytes: Buffer }>('select bytes from files where hash = ?').get(key)?.bytes
  }
}
