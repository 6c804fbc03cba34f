import { FILE_REFERENCE } from '../domain/files.ts'
import type { Store } from '../store/store.ts'
import { type Tell, walk, writeSlice } from './slices.ts'

/** A transcript is stored as a difference, which may cut a few characters off either end of a hash. */
const MOST_OF_A_HASH = /[\da-f]{40,}/g
const END_CHARS = 20

/** Where a file may be referred to. The journal is last, since whatever is written meanwhile shows there too. */
const HOLDERS = {
  tasks: 'concat(message, artifacts, wait, answerable)',
  history: 'message',
  transcripts: 'concat(middle, reply)',
  journal: 'concat(fact, body)',
}

/** Call in the write that drops this text: its files may now be of no use. */
export function loosen(store: Store, text: string): void {
  for (const [, , hash] of text.matchAll(FILE_REFERENCE))
    store.sql('insert or ignore into loose_files values (?)').run(hash)
}

/** Drops the loose files that nothing else refers to. */
export async function dropLooseFiles(store: Store, tell: Tell): Promise<void> {
  const loose = store.sql<{ hash: string }>('select hash from loose_files').all()
  if (loose.length === 0) return
  const endsOf = (hash: string) => [hash.slice(0, END_CHARS), hash.slice(-END_CHARS)]
  const byEnd = new Map(loose.flatMap(({ hash }) => endsOf(hash).map((end) => [end, hash])))
  const used = new Set<string | undefined>()
  for (const [table, text] of Object.entries(HOLDERS)) {
    const rows = store.sql<{ id: number; text: string }>(
      `select rowid as id, ${text} as text from ${table} where rowid > ? and rowid <= ? order by 1`,
    )
    await walk(store, tell, {
      table,
      doing: 'Looking for unused files',
      writes: false,
      visit({ after, upTo, isLate }) {
        for (const { id, text } of rows.iterate(after, upTo)) {
          for (const end of (text.match(MOST_OF_A_HASH) ?? []).flatMap(endsOf)) used.add(byEnd.get(end))
          if (isLate()) return id
        }
        return undefined
      },
    })
  }
  while (loose.length > 0) {
    await writeSlice(store, (isLate) => {
      do {
        const hash = loose.pop()?.hash
        const stillLoose = store.sql('delete from loose_files where hash = ?').run(hash).changes > 0
        if (stillLoose && !used.has(hash)) store.sql('delete from files where hash = ?').run(hash)
      } while (loose.length > 0 && !isLate())
    })
  }
}
