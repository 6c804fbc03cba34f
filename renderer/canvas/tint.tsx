import { Panel } from '@xyflow/react'
import { formatCost } from '../../agents/domain/cost.ts'
import styles from './tint.module.css'
import { useTint } from './tint-store.ts'

/** A node's shade and share. It subscribes to whole percentages, so that most receipts wake no node. */
export function NodeTint({ id }: { id: string }) {
  const share = useTint(({ costs, totalNano }) => {
    const nano = costs?.[id] ?? 0
    return nano > 0 ? Math.round((nano / totalNano) * 100) || '<1' : undefined
  })
  const depth = useTint(({ costs, highestNano }) => Math.round(((costs?.[id] ?? 0) / (highestNano || 1)) * 20) / 20)
  const basis = useTint((tint) => tint.basis)
  if (share === undefined) return null
  return (
    <>
      <div className={styles.shade} style={{ opacity: Math.max(0.1, depth) }} data-tint />
      <span
        className={styles.share}
      >{`${basis === 'reported' ? '' : '≈'}${share}% of ${basis === 'unknown' ? 'known ' : ''}cost`}</span>
    </>
  )
}

export function TintLegend() {
  const highestNano = useTint(({ costs, highestNano }) => (costs ? highestNano : undefined))
  const basis = useTint((tint) => tint.basis)
  if (highestNano === undefined) return null
  return (
    <Panel position="top-left" className={styles.legend} data-legend role="note" aria-label="Cost tint">
      {highestNano > 0 ? (
        <>
          <strong>Own cost</strong> $0 <span className={styles.ramp} /> {formatCost({ costNano: highestNano, basis })}
        </>
      ) : (
        'No known cost to tint by'
      )}
    </Panel>
  )
}
