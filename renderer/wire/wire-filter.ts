import { create } from 'zustand'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import type { WireFilter } from '../../agents/domain/wire.ts'
import { showRun, useRun } from '../run/run-store.ts'
import { clearSelection, selectEnvelope, useSelection } from '../shell/selection.ts'

export type WireSpan = 'run' | 'team' | 'outside'

function selectionFilter(): WireFilter {
  const { edge, taskId, agentIds } = useSelection.getState()
  return {
    edge: edge ? { from: edge.from, to: edge.to } : undefined,
    taskId: taskId ?? undefined,
    agent: !taskId && agentIds.length === 1 ? agentIds[0] : undefined,
    requestSeq: undefined,
  }
}

export const useWireFilter = create<{ span: WireSpan; filter: WireFilter }>(() => ({
  span: 'run',
  filter: selectionFilter(),
}))

export function changeFilter(change: WireFilter): void {
  const before = useWireFilter.getState().filter
  const filter = { ...before, ...change }
  if (JSON.stringify(filter) !== JSON.stringify(before)) useWireFilter.setState({ filter })
}

export function changeSpan(span: WireSpan): void {
  useWireFilter.setState({ span })
  changeFilter({ taskId: undefined, requestSeq: undefined })
}

export function clearWireFilter(): void {
  clearSelection()
  useWireFilter.setState({ filter: {} })
}

export function openEnvelope({ seq, taskId }: Pick<EnvelopeRow, 'seq' | 'taskId'>): void {
  selectEnvelope(seq, useRun.getState().run?.tasks[taskId])
}

/** Shows a run with all of its envelopes. */
export function showOnWire(runId: string): void {
  clearWireFilter()
  changeSpan('run')
  showRun(runId)
}

// The filter follows the selection, except that of an envelope: the list must not change under a click.
useSelection.subscribe((now, before) => {
  const changed = now.edge !== before.edge || now.taskId !== before.taskId || now.agentIds !== before.agentIds
  if (changed && now.envelopeSeq === null) changeFilter(selectionFilter())
})

useRun.subscribe((now, before) => {
  const { span } = useWireFilter.getState()
  if (now.teamId !== before.teamId) useWireFilter.setState({ span: 'run', filter: {} })
  else if (span === 'run' && now.run?.runId !== before.run?.runId) changeSpan(span)
})
