import { BaseEdge, EdgeLabelRenderer, type EdgeProps, getBezierPath } from '@xyflow/react'
import { Pause } from 'lucide-react'
import { useRef } from 'react'
import type { Via } from '../../agents/domain/events.ts'
import type { EdgeTraffic } from '../../agents/domain/run-view.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { STATE_LOOKS } from '../ui/state.tsx'
import styles from './team-edge.module.css'
import { type RunStart, useEnvelopeDots } from './use-envelope-dots.ts'

const PAUSES = 'Pauses before delivering'

interface EdgeLineProps extends EdgeProps {
  via: Via
  note: string
  /** The name of a channel other than A2A. */
  tag?: string
  /** A person reads each message on it first. */
  pauses?: boolean
  aboveY?: number
  /** The run that `traffic` belongs to. */
  run?: RunStart
  traffic?: EdgeTraffic
}

/** Draws an edge, with its note and the envelopes that pass along it. */
export function EdgeLine(props: EdgeLineProps) {
  const { id, via, note, tag, pauses, run, traffic, selected, targetX, targetY } = props
  const dots = useRef<SVGGElement>(null)
  const [path, labelX, labelY] = route(props)
  useEnvelopeDots(dots, path, run, traffic)
  const count = traffic ? traffic.sent + traffic.received : 0
  const color = selected ? 'var(--accent)' : STATE_LOOKS[traffic?.state ?? 'idle'].color
  return (
    <g className={styles.edge} style={{ color }} data-via={via} data-selected={selected}>
      <BaseEdge path={path} className={styles.line} />
      <path
        className={styles.arrow}
        d={`M${targetX - 7},${targetY - 4} l7,4 l-7,4${via === 'connection' ? '' : 'z'}`}
      />
      <g ref={dots} className={styles.dots} />
      {(tag || note || pauses || count > 0) && (
        <EdgeLabelRenderer>
          <div
            className={`${styles.label} nopan`}
            style={{ transform: `translate(-50%, -50%) translate(${labelX}px, ${labelY}px)` }}
            title={[pauses && PAUSES, tag, note, count > 0 && `${count} envelopes`].filter(Boolean).join(' · ')}
            data-edge={id}
            data-selected={selected}
          >
            {pauses && <Pause size={11} className={styles.pause} role="img" aria-label={PAUSES} />}
            {(tag || note) && (
              <span>
                {tag && <span className={styles.tag}>{tag}</span>}
                {note && <span className={styles.note}>{note}</span>}
              </span>
            )}
            {count > 0 && <span className={styles.count}>{count}</span>}
          </div>
        </EdgeLabelRenderer>
      )}
    </g>
  )
}

/** An edge that leads back to a node at the same height swings below the two, instead of hiding behind them. */
function route(props: EdgeLineProps): [path: string, labelX: number, labelY: number, ...rest: number[]] {
  const { sourceX, sourceY, targetX, targetY, aboveY } = props
  if (aboveY !== undefined) {
    const rise = `C${sourceX + 44},${sourceY} ${sourceX + 8},${aboveY} ${sourceX + 60},${aboveY}`
    const fall = `C${targetX - 12},${aboveY} ${targetX - 52},${targetY} ${targetX},${targetY}`
    return [`M${sourceX},${sourceY} ${rise} L${targetX - 64},${aboveY} ${fall}`, targetX - 88, aboveY]
  }
  if (targetX >= sourceX || Math.abs(targetY - sourceY) > NODE_SIZE.height) return getBezierPath(props)
  const low = Math.max(sourceY, targetY) + NODE_SIZE.height * 0.75
  const out = `C${sourceX + 44},${sourceY} ${sourceX + 44},${low} ${sourceX},${low}`
  const back = `C${targetX - 52},${low} ${targetX - 52},${targetY} ${targetX},${targetY}`
  return [`M${sourceX},${sourceY} ${out} L${targetX},${low} ${back}`, (sourceX + targetX) / 2, low]
}
