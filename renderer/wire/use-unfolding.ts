import { useMemo, useState } from 'react'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { CHUNK_METHOD, lastSeqOf, type WireCursor, type WireFilter } from '../../agents/domain/wire.ts'
import { api } from '../api.ts'
import { useAction } from '../run/use-action.ts'
import { showError } from '../ui/toast.tsx'

const CHUNKS_AT_ONCE = 200

/** A line of the list: a row, a chunk of an open fold, or the offer of that fold's next chunks. */
export interface Line {
  key: string
  type: 'row' | 'chunk' | 'rest'
  row: EnvelopeRow
  open?: boolean
  left?: number
}

interface Unfolded {
  chunks: EnvelopeRow[]
  cursor: WireCursor
}

export function useUnfolding(rows: EnvelopeRow[], filter: WireFilter) {
  const [folds, setFolds] = useState<Record<number, Unfolded | undefined>>({})
  const { act } = useAction()

  async function readOn(fold: EnvelopeRow) {
    const known = folds[fold.seq]
    const chunks = [...(known?.chunks ?? [])]
    const wanted = chunks.length + CHUNKS_AT_ONCE
    // A match may begin in the chunks before the fold.
    let cursor = known?.cursor ?? { seq: filter.text ? (fold.requestSeq ?? 0) : fold.seq - 1 }
    for (let done = false; !done && chunks.length < wanted; ) {
      const page = await api.wire.page({
        scope: { runId: fold.runId },
        filter: { ...filter, requestSeq: fold.requestSeq, method: CHUNK_METHOD },
        cursor,
        upTo: lastSeqOf(fold),
        unfolded: true,
        limit: wanted - chunks.length,
      })
      chunks.push(...page.content.filter(({ seq }) => seq >= fold.seq))
      ;({ cursor, done } = page)
    }
    setFolds((now) => ({ ...now, [fold.seq]: { chunks, cursor } }))
  }

  const lines = useMemo(() => rows.flatMap((row) => linesOf(row, folds[row.seq])), [rows, folds])
  return {
    lines,
    unfold: (fold: EnvelopeRow) => act(() => readOn(fold).catch(showError)),
    fold: ({ seq }: EnvelopeRow) => setFolds((now) => ({ ...now, [seq]: undefined })),
  }
}

function linesOf(row: EnvelopeRow, unfolded: Unfolded | undefined): Line[] {
  const lines: Line[] = [{ key: `row-${row.seq}`, type: 'row', row, open: row.fold && unfolded !== undefined }]
  if (!row.fold || !unfolded) return lines
  for (const chunk of unfolded.chunks) lines.push({ key: `chunk-${chunk.seq}`, type: 'chunk', row: chunk })
  const left = row.fold.count - unfolded.chunks.length
  if (left > 0 && unfolded.cursor.seq < row.fold.lastSeq)
    lines.push({ key: `rest-${row.seq}`, type: 'rest', row, left })
  return lines
}
