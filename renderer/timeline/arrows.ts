import type { EnvelopeRow } from '../../agents/domain/events.ts'

/** A request, or all the replies to one, which are drawn where the last of them came. */
export interface Arrow {
  key: string
  row: EnvelopeRow
  count: number
  trouble: EnvelopeRow['trouble']
}

export const arrowKey = ({ seq, requestSeq }: Pick<EnvelopeRow, 'seq' | 'requestSeq'>) =>
  requestSeq === undefined ? `sent-${seq}` : `replies-${requestSeq}`

export function arrowsOf(rows: readonly EnvelopeRow[]): { arrows: Arrow[]; lifelines: string[] } {
  const arrows = new Map<string, Arrow>()
  const lifelines = new Set<string>()
  for (const row of rows) {
    lifelines.add(row.from).add(row.to)
    const key = arrowKey(row)
    const before = arrows.get(key)
    const trouble = before?.trouble === 'error' ? 'error' : (row.trouble ?? before?.trouble)
    arrows.delete(key)
    arrows.set(key, { key, row, trouble, count: (before?.count ?? 0) + (row.fold?.count ?? 1) })
  }
  return { arrows: [...arrows.values()], lifelines: [...lifelines] }
}
