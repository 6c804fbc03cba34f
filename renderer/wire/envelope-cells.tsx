import { ChevronDown, ChevronRight } from 'lucide-react'
import type { Outcome } from '../../agents/domain/events.ts'
import { countOf } from '../run/wording.ts'
import { useSelection } from '../shell/selection.ts'
import { formatDuration } from '../ui/duration.ts'
import { StateIcon } from '../ui/state.tsx'
import styles from './envelope-cells.module.css'
import { formatBytes, Marked, Route, TroubleMark } from './envelope-marks.tsx'
import type { Line } from './use-unfolding.ts'

interface EnvelopeCellsProps {
  line: Line
  /** The moment that times count from; without it they are the clock's. */
  startedAt?: number
  /** It is the selected envelope's request, or a reply to that. */
  paired: boolean
  sought?: string
  onToggle: (line: Line) => void
}

export function EnvelopeCells({ line, startedAt, paired, sought, onToggle }: EnvelopeCellsProps) {
  const { row, open } = line
  const inTask = useSelection(({ taskId }) => taskId === row.taskId)
  const Chevron = open ? ChevronDown : ChevronRight
  return (
    <div
      className={styles.cells}
      data-type={line.type}
      data-in-task={inTask || undefined}
      data-paired={paired || undefined}
    >
      <span className={styles.time} title={`#${row.seq}, ${new Date(row.at).toLocaleString()}`}>
        {formatMoment(row.at, startedAt)}
      </span>
      <span className={styles.route}>{line.type === 'row' && <Route from={row.from} to={row.to} />}</span>
      <span className={styles.method} data-kind={row.kind} title={row.kind}>
        {row.fold ? (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: the list has the keys
          <span
            className={styles.fold}
            title={open ? 'Fold (←)' : 'Unfold (→)'}
            onClick={(event) => {
              event.stopPropagation()
              onToggle(line)
            }}
          >
            <Chevron size={13} aria-hidden />
            {countOf(row.fold.count, sought ? 'matching chunk' : 'chunk')}
          </span>
        ) : (
          <span>{row.method}</span>
        )}
        {row.state && row.kind !== 'request' && <StateIcon state={row.state} size={12} />}
        <TroubleMark trouble={row.trouble} />
      </span>
      <span className={styles.summary}>
        <Marked text={row.summary} sought={sought} />
      </span>
      <span className={styles.latency}>{row.kind === 'request' && <Latency outcome={row.outcome} />}</span>
      <span className={styles.size}>{formatBytes(row.sizeBytes)}</span>
    </div>
  )
}

function Latency({ outcome }: { outcome?: Outcome }) {
  if (!outcome) return 'no reply'
  const { firstMs, lastMs, ended, state, trouble } = outcome
  const end = ended ? `the last after ${formatDuration(lastMs)}` : 'no end so far'
  return (
    <span title={`First reply after ${formatDuration(firstMs)}; ${end}`}>
      {ended ? formatDuration(lastMs) : 'open'}
      {state ? <StateIcon state={state} size={12} /> : <TroubleMark trouble={trouble} />}
    </span>
  )
}

export function formatMoment(at: number, startedAt?: number): string {
  if (startedAt !== undefined) {
    const ms = at - startedAt
    return ms < 100_000 ? `${(ms / 1000).toFixed(3)} s` : formatDuration(ms)
  }
  const date = new Date(at)
  const today = date.toDateString() === new Date().toDateString()
  return today ? date.toLocaleTimeString('en-GB') : date.toLocaleDateString(undefined, { dateStyle: 'short' })
}
