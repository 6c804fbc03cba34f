import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps, getBezierPath } from '@xyflow/react'
import { memo, useRef } from 'react'
import { edgeOf } from '../../agents/domain/team.ts'
import { useRun } from '../run/run-store.ts'
import type { EdgeRef } from '../shell/selection.ts'
import { edgeNote, findEdge } from '../team/edge-edits.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { useTeam } from '../team/team-store.ts'
import { STATE_LOOKS } from '../ui/state.tsx'
import styles from './team-edge.module.css'
import { useEnvelopeDots } from './use-envelope-dots.ts'

export type FlowEdge = Edge<{ edge: EdgeRef }>

export const TeamEdge = memo(function TeamEdge(props: EdgeProps<FlowEdge>) {
  const { id, data, selected, targetX, targetY } = props
  const spelt = useTeam(({ doc }) => data && findEdge(doc, data.edge))
  const traffic = useRun(({ run }) => run?.edges[id])
  const dots = useRef<SVGGElement>(null)
  const [path, labelX, labelY] = route(props)
  useEnvelopeDots(dots, path, traffic)
  if (!data || spelt === undefined) return null

  const { via } = data.edge
  const note = edgeNote(edgeOf(spelt)) || (via === 'then' ? 'then' : '')
  const count = traffic ? traffic.sent + traffic.received : 0
  const color = selected ? 'var(--accent)' : STATE_LOOKS[traffic?.state ?? 'idle'].color
  return (
    <g className={styles.edge} style={{ color }} data-via={via} data-selected={selected}>
      <BaseEdge path={path} className={styles.line} />
      <path className={styles.arrow} d={`M${targetX - 7},${targetY - 4} l7,4 l-7,4${via === 'then' ? 'z' : ''}`} />
      <g ref={dots} className={styles.dots} />
      {(note || count > 0) && (
        <EdgeLabelRenderer>
          <div
            className={`${styles.label} nopan`}
            style={{ transform: `translate(-50%, -50%) translate(${labelX}px, ${labelY}px)` }}
            title={[note, count > 0 && `${count} envelopes`].filter(Boolean).join(' · ')}
            data-edge={id}
            data-selected={selected}
          >
            {note && <span className={styles.note}>{note}</span>}
            {count > 0 && <span className={styles.count}>{count}</span>}
          </div>
        </EdgeLabelRenderer>
      )}
    </g>
  )
})

/** An edge that leads back to a node at the same height swings below the two, instead of hiding behind them. */
function route(props: EdgeProps<FlowEdge>): [path: string, labelX: number, labelY: number, ...rest: number[]] {
  const { sourceX, sourceY, targetX, targetY } = props
  if (targetX >= sourceX || Math.abs(targetY - sourceY) > NODE_SIZE.height) return getBezierPath(props)
  const low = Math.max(sourceY, targetY) + NODE_SIZE.height * 0.75
  const out = `C${sourceX + 44},${sourceY} ${sourceX + 44},${low} ${sourceX},${low}`
  const back = `C${targetX - 52},${low} ${targetX - 52},${targetY} ${targetX},${targetY}`
  return [`M${sourceX},${sourceY} ${out} L${targetX},${low} ${back}`, (sourceX + targetX) / 2, low]
}
