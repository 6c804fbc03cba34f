import type { WireQuery } from '../../agents/domain/wire.ts'
import { api } from '../api.ts'
import { saveFile } from '../files/save-file.ts'
import { pagesOf } from './pages-of.ts'

/** Saves all that a query finds, whether or not it has been listed, as JSON Lines. */
export async function exportEnvelopes(query: WireQuery, name: string): Promise<void> {
  // Blobs are held outside the page's heap, and on disk once they are large.
  const pieces: Blob[] = []
  for await (const lines of pagesOf(api.wire.lines, { ...query, upTo: await api.wire.newestSeq() })) {
    if (lines) pieces.push(new Blob([lines]))
  }
  saveFile(`${name}.jsonl`, new Blob(pieces))
}
