import type { WireQuery } from '../../agents/domain/wire.ts'
import { api } from '../api.ts'
import { pagesOf } from './pages-of.ts'

/** Long enough for a save dialog to be answered. */
const KEEP_FILE_MS = 10 * 60_000

/** Saves all that a query finds, whether or not it has been listed, as JSON Lines. */
export async function exportEnvelopes(query: WireQuery, name: string): Promise<void> {
  // Blobs are held outside the page's heap, and on disk once they are large.
  const pieces: Blob[] = []
  for await (const lines of pagesOf(api.wire.lines, { ...query, upTo: await api.wire.newestSeq() })) {
    if (lines) pieces.push(new Blob([lines]))
  }
  const href = URL.createObjectURL(new Blob(pieces, { type: 'application/jsonl' }))
  Object.assign(document.createElement('a'), { href, download: `${name}.jsonl` }).click()
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS)
}
