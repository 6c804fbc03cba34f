import { useMemo } from 'react'
import { AgentName } from '../run/agent-names.ts'
import { useRun } from '../run/run-store.ts'
import { formatCount } from '../run/wording.ts'
import { closeEnvelope, useSelection } from '../shell/selection.ts'
import { agentColor } from '../ui/agent-color.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { StateIcon } from '../ui/state.tsx'
import { formatMoment } from '../wire/envelope-cells.tsx'
import { Route, TroubleMark } from '../wire/envelope-marks.tsx'
import { EnvelopePane } from '../wire/envelope-pane.tsx'
import { RowList } from '../wire/row-list.tsx'
import { useEnvelopes } from '../wire/use-envelopes.ts'
import { openEnvelope } from '../wire/wire-filter.ts'
import panel from '../wire/wire-panel.module.css'
import { type Arrow, arrowKey, arrowsOf } from './arrows.ts'
import styles from './sequence.module.css'

const LIFELINE_PX = 96
const TIME_PX = 68

export function Sequence({ runId, startedAt }: { runId: string; startedAt: number }) {
  const source = useMemo(() => ({ scope: { runId }, filter: {}, fromEnd: false }), [runId])
  const { rows, more, error, loadMore } = useEnvelopes(source)
  const { arrows, lifelines } = useMemo(() => arrowsOf(rows), [rows])
  const live = useRun(({ run }) => run?.state === 'working')
  const seq = useSelection((state) => state.envelopeSeq)
  const opened = rows.find((row) => row.seq === seq)
  const openedKey = opened && arrowKey(opened)
  if (error) return <EmptyState title="The envelopes could not be read">{error}</EmptyState>
  const head = (
    <div className={styles.line}>
      <span />
      <span className={styles.names}>
        {lifelines.map((id) => (
          <b key={id} style={{ color: agentColor(id) }}>
            <AgentName id={id} />
          </b>
        ))}
      </span>
    </div>
  )
  return (
    <div className={panel.split}>
      <div className={panel.column}>
        <RowList
          label="Sequence diagram"
          items={arrows}
          selected={arrows.findIndex(({ key }) => key === openedKey)}
          follow={live}
          head={head}
          minWidthPx={TIME_PX + lifelines.length * LIFELINE_PX}
          onSelect={({ row }) => openEnvelope(row)}
          onKey={(key) => key === 'Escape' && closeEnvelope()}
        >
          {(arrow) => <ArrowLine arrow={arrow} lifelines={lifelines} startedAt={startedAt} />}
        </RowList>
        {more && (
          <Button variant="ghost" size="small" onClick={loadMore}>
            Show later envelopes
          </Button>
        )}
      </div>
      {seq !== null && <EnvelopePane key={seq} seq={seq} listed={opened} />}
    </div>
  )
}

function ArrowLine({ arrow, lifelines, startedAt }: { arrow: Arrow; lifelines: string[]; startedAt: number }) {
  const { row, count, trouble } = arrow
  const inTask = useSelection(({ taskId }) => taskId === row.taskId)
  const from = lifelines.indexOf(row.from)
  const to = lifelines.indexOf(row.to)
  const column = 100 / lifelines.length
  const reach = { left: `${(Math.min(from, to) + 0.5) * column}%`, width: `${Math.abs(to - from) * column}%` }
  const isRequest = row.kind === 'request'
  const words = isRequest ? row.summary || row.method : (row.state ?? (row.fold ? 'streaming' : row.method))
  return (
    <div className={styles.line} data-in-task={inTask || undefined} data-paired={inTask || undefined}>
      <span className={styles.time}>{formatMoment(row.at, startedAt)}</span>
      <span className={styles.lifelines} style={{ backgroundSize: `${column}% 100%` }}>
        <span
          className={styles.arrow}
          style={reach}
          data-reply={!isRequest || undefined}
          data-leftward={to < from || undefined}
          title={`${row.method}: ${row.summary}`}
        >
          <span className={styles.spoken}>
            <Route from={row.from} to={row.to} />{' '}
          </span>
          {row.state && !isRequest ? <StateIcon state={row.state} size={11} /> : null}
          <span className={styles.words}>
            {words}
            {count > 1 && ` · ${formatCount(count)} replies`}
          </span>
          <TroubleMark trouble={trouble} />
        </span>
      </span>
    </div>
  )
}
