import { useState } from 'react'
import type { WireFilter } from '../../agents/domain/wire.ts'
import { useRun } from '../run/run-store.ts'
import { countOf } from '../run/wording.ts'
import { closeEnvelope, useSelection } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import cells from './envelope-cells.module.css'
import { EnvelopeCells } from './envelope-cells.tsx'
import type { Envelopes } from './envelope-feed.ts'
import { EnvelopePane } from './envelope-pane.tsx'
import { RowList } from './row-list.tsx'
import { type Line, useUnfolding } from './use-unfolding.ts'
import { openEnvelope } from './wire-filter.ts'
import styles from './wire-panel.module.css'

interface EnvelopeListProps extends Pick<Envelopes, 'rows' | 'more'> {
  filter: WireFilter
  /** The rows are not of one run, so their times are the clock's. */
  fromEnd: boolean
  loadMore?: () => void
}

/** The rows, and beside them the envelope that is selected. */
export function EnvelopeList({ rows, more, filter, fromEnd, loadMore }: EnvelopeListProps) {
  const live = useRun(({ run }) => run?.state === 'working')
  const startedAt = useRun(({ run }) => (fromEnd ? undefined : run?.startedAt))
  const seq = useSelection((state) => state.envelopeSeq)
  const { lines, fold, unfold } = useUnfolding(rows, filter)
  // A fold, its first chunk and its last line all go by one `seq`.
  const [chosenKey, setChosenKey] = useState<string>()
  const chosen = lines.findIndex(({ key, row }) => key === chosenKey && row.seq === seq)
  const selected = chosen >= 0 ? chosen : lines.findIndex(({ row }) => row.seq === seq)
  const opened = lines[selected]?.row
  const pairSeq = opened && (opened.requestSeq ?? opened.seq)
  const toggle = (line: Line) => (line.open ? fold(line.row) : unfold(line.row))

  function select(line: Line, by: 'pointer' | 'key') {
    if (line.type === 'rest' && by === 'pointer') return void unfold(line.row)
    setChosenKey(line.key)
    openEnvelope(line.row)
  }

  function onKey(key: string, line: Line) {
    if (key === 'Escape') closeEnvelope()
    else if (line.row.fold && (key === 'Enter' || key === (line.open ? 'ArrowLeft' : 'ArrowRight'))) toggle(line)
  }

  const moreButton = (
    <Button variant="ghost" size="small" onClick={loadMore}>
      Show {more} envelopes
    </Button>
  )
  return (
    <>
      <div className={styles.column}>
        {more === 'earlier' && moreButton}
        <RowList
          label="Envelopes"
          items={lines}
          selected={selected}
          follow={live || fromEnd}
          onSelect={select}
          onKey={onKey}
        >
          {(line) =>
            line.type === 'rest' ? (
              <span className={cells.rest}>Show more ({countOf(line.left ?? 0, 'chunk')} left)</span>
            ) : (
              <EnvelopeCells
                line={line}
                startedAt={startedAt}
                paired={(line.row.requestSeq ?? line.row.seq) === pairSeq}
                sought={filter.text}
                onToggle={toggle}
              />
            )
          }
        </RowList>
        {more === 'later' && moreButton}
      </div>
      {seq !== null && <EnvelopePane key={seq} seq={seq} listed={opened} sought={filter.text} />}
    </>
  )
}
