import { Cable, X } from 'lucide-react'
import { useState } from 'react'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { AgentName } from '../run/agent-names.ts'
import { useRun } from '../run/run-store.ts'
import { countOf } from '../run/wording.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { EnvelopeBody } from './envelope-body.tsx'
import { EnvelopeList } from './envelope-list.tsx'
import { useEnvelopes } from './use-envelopes.ts'
import { clearWireFilter, selectEnvelope, useWireFilter, type WireFilter } from './wire-filter.ts'
import styles from './wire-panel.module.css'

export function WirePanel() {
  const runId = useRun(({ run }) => run?.runId)
  const filter = useWireFilter((state) => state.filter)
  if (runId) return <Wire key={`${runId}${JSON.stringify(filter)}`} runId={runId} filter={filter} />
  return (
    <EmptyState icon={Cable} title="Nothing on the wire yet">
      Send a prompt. Every A2A request, reply and stream event between the agents appears here.
    </EmptyState>
  )
}

function Wire({ runId, filter }: { runId: string; filter: WireFilter }) {
  const { rows, error } = useEnvelopes(runId, filter)
  const [opened, setOpened] = useState<EnvelopeRow>()
  const filtered = Object.keys(filter).length > 0

  function open(row: EnvelopeRow) {
    setOpened(row)
    selectEnvelope(row)
  }

  return (
    <div className={styles.panel}>
      <div className={styles.tools}>
        {rows && countOf(rows.length, 'envelope')}
        {filtered && <FilterChip filter={filter} />}
      </div>
      {rows && rows.length > 0 && <EnvelopeList rows={rows} openedSeq={opened?.seq} onOpen={open} />}
      {rows?.length === 0 && (
        <EmptyState
          title={error ? 'The envelopes could not be read' : 'No envelopes here in this run'}
          action={filtered && <Button onClick={clearWireFilter}>Show all envelopes</Button>}
        >
          {error}
        </EmptyState>
      )}
      {opened && <EnvelopeBody key={opened.seq} row={opened} onClose={() => setOpened(undefined)} />}
    </div>
  )
}

function FilterChip({ filter: { edge, agent, taskId } }: { filter: WireFilter }) {
  const taskAgent = useRun(({ run }) => run?.tasks[taskId ?? '']?.agent)
  return (
    <span className={styles.chip}>
      <span className={styles.clipped}>
        {edge && (
          <>
            <AgentName id={edge.from} /> ⇄ <AgentName id={edge.to} />
          </>
        )}
        {agent && <AgentName id={agent} />}
        {taskId && 'One task of '}
        {taskAgent && <AgentName id={taskAgent} />}
      </span>
      <IconButton size="small" icon={X} label="Clear the filter" onClick={clearWireFilter} />
    </span>
  )
}
