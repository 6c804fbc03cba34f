import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowRight } from 'lucide-react'
import { type KeyboardEvent, memo, useId } from 'react'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { AgentName } from '../run/agent-names.ts'
import { useRun } from '../run/run-store.ts'
import { useStickToBottom } from '../run/use-stick-to-bottom.ts'
import { useSelection } from '../shell/selection.ts'
import styles from './wire-panel.module.css'

const ROW_PX = 26

interface EnvelopeListProps {
  rows: EnvelopeRow[]
  openedSeq: number | undefined
  onOpen: (row: EnvelopeRow) => void
}

export function EnvelopeList({ rows, openedSeq, onOpen }: EnvelopeListProps) {
  const id = useId()
  const live = useRun(({ run }) => run?.state === 'working')
  const { scroller, content, stuck } = useStickToBottom(live)
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 10,
  })

  function open(index: number) {
    const row = rows[index]
    if (!row) return
    stuck.current = false
    list.scrollToIndex(index)
    onOpen(row)
  }

  function onKeyDown(event: KeyboardEvent) {
    const at = rows.findIndex(({ seq }) => seq === openedSeq)
    const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }
    const to = moves[event.key]
    if (to === undefined) return
    event.preventDefault()
    open(to)
  }

  return (
    <div
      ref={scroller}
      className={styles.list}
      role="listbox"
      aria-label="Envelopes"
      aria-activedescendant={openedSeq === undefined ? undefined : `${id}-${openedSeq}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div ref={content} className={styles.rows} style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const row = rows[index]
          return (
            row && (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the keys and the focus
              <div
                key={row.seq}
                id={`${id}-${row.seq}`}
                role="option"
                aria-selected={row.seq === openedSeq}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                className={styles.row}
                style={{ height: ROW_PX, top: start }}
                onClick={() => open(index)}
              >
                <Cells row={row} />
              </div>
            )
          )
        })}
      </div>
    </div>
  )
}

const Cells = memo(function Cells({ row }: { row: EnvelopeRow }) {
  const startedAt = useRun(({ run }) => run?.startedAt ?? row.at)
  const inTask = useSelection(({ taskId }) => taskId === row.taskId)
  const { sizeBytes } = row
  return (
    <>
      <span className={styles.time} data-in-task={inTask || undefined} title={new Date(row.at).toLocaleString()}>
        {((row.at - startedAt) / 1000).toFixed(3)} s
      </span>
      <span className={styles.clipped}>
        <AgentName id={row.from} /> <ArrowRight size={11} role="img" aria-label="to" /> <AgentName id={row.to} />
      </span>
      <span className={styles.method} data-kind={row.kind} title={row.kind}>
        {row.method}
      </span>
      <span className={styles.summary}>{row.summary}</span>
      <span className={styles.size}>{sizeBytes < 1000 ? `${sizeBytes} B` : `${(sizeBytes / 1000).toFixed(1)} kB`}</span>
    </>
  )
})
