import { create } from 'zustand'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { useRun } from '../run/run-store.ts'
import { clearSelection, selectTask, useSelection } from '../shell/selection.ts'

/** At most one field is set. */
export interface WireFilter {
  edge?: { from: string; to: string }
  agent?: string
  taskId?: string
}

function selectionFilter(): WireFilter {
  const { edge, taskId, agentIds } = useSelection.getState()
  if (edge) return { edge: { from: edge.from, to: edge.to } }
  if (taskId) return { taskId }
  return agentIds.length === 1 ? { agent: agentIds[0] } : {}
}

/** Follows the selection, except where the wire panel itself made it: the list must not change under a click. */
export const useWireFilter = create<{ filter: WireFilter }>(() => ({ filter: selectionFilter() }))

let ownSelection = false

function followSelection(): void {
  const filter = selectionFilter()
  if (JSON.stringify(filter) !== JSON.stringify(useWireFilter.getState().filter)) useWireFilter.setState({ filter })
}

useSelection.subscribe((now, before) => {
  const changed = now.edge !== before.edge || now.taskId !== before.taskId || now.agentIds !== before.agentIds
  if (changed && !ownSelection) followSelection()
})

export function selectEnvelope({ taskId }: EnvelopeRow): void {
  const task = useRun.getState().run?.tasks[taskId]
  if (!task) return
  ownSelection = true
  selectTask(taskId, task.agent)
  ownSelection = false
}

export function clearWireFilter(): void {
  clearSelection()
  followSelection()
}
