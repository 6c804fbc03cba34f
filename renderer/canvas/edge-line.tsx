import { BaseEdge, EdgeLabelRenderer, type EdgeProps, getBezierPath } from '@xyflow/react'
import { Pause } from 'lucide-react'
import type { Via } from '../../agents/domain/events.ts'
import type { EdgeTraffic } from '../../agents/domain/run-view.ts'
import type { TaskState } from '../../agents/domain/task-state.ts'
import { useLiveRun } from '../run/run-store.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { STATE_LOOKS } from '../ui/state.tsx'
import { lineIdOf } from './dot-painter.ts'
import styles from './team-edge.module.css'
import { useInSight, useIsFar } from './use-sight.ts'

const PAUSES = 'Pauses before delivering'

interface EdgeLineProps extends EdgeProps {
  via: Via
  note: string
  /** The name of a channel other than A2A. */
  tag?: string
  /** A person reads each message on it first. */
  pauses?: boolean
  aboveY?: number
  state?: TaskState
  /** Of a call that is not the run on show. */
  otherTraffic?: EdgeTraffic
}

/** Draws an edge, with its note and the count of its envelopes. */
export function EdgeLine(props: EdgeLineProps) {
  const { id, via, state, selected, sourceX, sourceY, targetX, targetY, aboveY } = props
  const isFar = useIsFar()
  const [path, labelX, labelY] = route(props)
  const lineInSight = useInSight(sourceX, aboveY ?? Math.min(sourceY, targetY), targetX, Math.max(sourceY, targetY))
  const labelInSight = useInSight(labelX, labelY)
  const color = selected ? 'var(--accent)' : STATE_LOOKS[state ?? 'idle'].color
  return (
    <g className={styles.edge} style={{ color }} data-via={via} data-selected={selected} data-in-sight={lineInSight}>
      <BaseEdge id={lineIdOf(id)} path={path} className={styles.line} />
      <path
        className={styles.arrow}
        d={`M${targetX - 7},${targetY - 4} l7,4 l-7,4${via === 'connection' ? '' : 'z'}`}
      />
      {!isFar && labelInSight && <Label {...props} x={labelX} y={labelY} />}
    </g>
  )
}

function Label({ id, note, tag, pauses, selected, otherTraffic, x, y }: EdgeLineProps & { x: number; y: number }) {
  const count = useLiveRun(({ run }) => {
    const traffic = otherTraffic ?? run?.edges[id]
    return traffic ? traffic.sent + traffic.received : 0
  })
  if (!tag && !note && !pauses && count === 0) return null
  return (
    <EdgeLabelRenderer>
      <div
        className={`${styles.label} nopan`}
        style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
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
