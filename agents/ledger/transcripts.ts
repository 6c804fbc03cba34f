import { PRUNED_TRANSCRIPT } from '../domain/upkeep.ts'
import type { Files } from '../store/files.ts'
import type { Store } from '../store/store.ts'

/** How many calls' requests are remembered to compare the next ones with. */
const REMEMBERED = 64
const STRIDE = 256
const SELECT = 'select id, base_id as baseId, head, tail, middle, reply from transcripts'

interface Row {
  id: number
  baseId: number | null
  head: number
  tail: number
  middle: string
  reply: string | null
}

/**
 * The exact request and the reply of each paid call. A request mostly repeats the one before it in its conversation, so
 * only the part between their common start and their common end is stored.
 */
export class Transcripts {
  readonly #store: Store
  readonly #files: Files
  readonly #latest = new Map<string, { id: number; text: string }>()

  constructor(store: Store, files: Files) {
    this.#store = store
    this.#files = files
  }

  /** Call in a write. Requests of one `thread` are likely to resemble each other. */
  keepRequest(thread: string, request: string): number {
    const text = this.#files.fold(request)
    const base = this.#baseFor(thread)
    const [head, tail] = base ? commonEnds(base.text, text) : [0, 0]
    const { lastInsertRowid } = this.#store
      .sql('insert into transcripts (base_id, head, tail, middle) values (?, ?, ?, ?)')
      .run(base?.id, head, tail, text.slice(head, text.length - tail))
    const id = Number(lastInsertRowid)
    this.#store.afterCommit(() => {
      this.#latest.delete(thread)
      this.#latest.set(thread, { id, text })
      if (this.#latest.size > REMEMBERED) this.#latest.delete(this.#latest.keys().next().value ?? '')
    })
    return id
  }

  #baseFor(thread: string): { id: number; text: string } | undefined {
    const base = this.#latest.get(thread)
    const isPruned = this.#store.sql('select 1 from transcripts where id = ? and middle = ?')
    return base && !isPruned.get(base.id, PRUNED_TRANSCRIPT) ? base : undefined
  }

  keepReply(id: number, reply: string): void {
    this.#store.sql('update transcripts set reply = ? where id = ?').run(reply, id)
  }

  read(id: number): { request: string; reply?: string } {
    const chain = this.#chainOf(id)
    return { request: this.#files.unfold(chain.reduceRight(patched, '')), reply: chain[0]?.reply ?? undefined }
  }

  /**
   * Call in a write. Its row stays, since a receipt names it, and those that were stored as differences from it get
   * their whole text. Returns the request as it was stored.
   */
  drop(id: number): string {
    const text = this.#chainOf(id).reduceRight(patched, '')
    const rewrite = this.#store.sql(
      'update transcripts set base_id = null, head = 0, tail = 0, middle = ?, reply = ? where id = ?',
    )
    for (const next of this.#store.sql<Row>(`${SELECT} where base_id = ?`).all(id))
      rewrite.run(patched(text, next), next.reply, next.id)
    rewrite.run(PRUNED_TRANSCRIPT, null, id)
    return text
  }

  /** A transcript, then the one that it differs from, and so on. */
  #chainOf(id: number): Row[] {
    const select = this.#store.sql<Row>(`${SELECT} where id = ?`)
    const chain: Row[] = []
    for (let row = select.get(id); row; row = select.get(row.baseId)) chain.push(row)
    return chain
  }
}

function patched(base: string, { head, middle, tail }: Row): string {
  return base.slice(0, head) + middle + base.slice(base.length - tail)
}

/** The lengths of the start and the end that both have, in whole strides, and never through a surrogate pair. */
function commonEnds(a: string, b: string): [number, number] {
  const shorter = Math.min(a.length, b.length)
  let head = 0
  while (head + STRIDE <= shorter && a.slice(head, head + STRIDE) === b.slice(head, head + STRIDE)) head += STRIDE
  let tail = 0
  const end = (text: string) => text.slice(text.length - tail - STRIDE, text.length - tail)
  while (head + tail + STRIDE <= shorter && end(a) === end(b)) tail += STRIDE
  const splitsPair = (at: number) => (b.codePointAt(at - 1) ?? 0) > 0xffff
  return [head - Number(splitsPair(head)), tail - Number(splitsPair(b.length - tail))]
}
