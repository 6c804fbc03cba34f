import { create } from 'zustand'
import type { Via } from '../../agents/domain/events.ts'

export interface EdgeRef {
  via: Exclude<Via, 'prompt'>
  from: string
  to: string
}

export type RightTab = 'run' | 'agent' | 'history'
export type BottomTab = 'ledger' | 'wire' | 'timeline'

interface Selection {
  agentIds: string[]
  edge: EdgeRef | null
  taskId: string | null
  envelopeSeq: number | null
  rightTab: RightTab
  bottomTab: BottomTab
}

const NOTHING = { agentIds: [], edge: null, taskId: null, envelopeSeq: null }

export const useSelection = create<Selection>(() => ({ ...NOTHING, rightTab: 'run', bottomTab: 'ledger' }))

export function selectAgents(agentIds: string[]): void {
  useSelection.setState({ ...NOTHING, agentIds })
}

export function selectEdge(edge: EdgeRef): void {
  useSelection.setState({ ...NOTHING, edge, rightTab: 'agent', bottomTab: 'wire' })
}

/** Selects a task, and with it the agent that does it. */
export function selectTask(taskId: string, agentId: string): void {
  useSelection.setState({ ...NOTHING, taskId, agentIds: [agentId] })
}

/** Selects an envelope, and with it its task, where that is in the run on show. */
export function selectEnvelope(envelopeSeq: number, task?: { id: string; agent: string }): void {
  useSelection.setState({ ...NOTHING, envelopeSeq, ...(task && { taskId: task.id, agentIds: [task.agent] }) })
}

export function closeEnvelope(): void {
  useSelection.setState({ envelopeSeq: null })
}

export function clearSelection(): void {
  useSelection.setState(NOTHING)
}

export function showRightTab(rightTab: RightTab): void {
  useSelection.setState({ rightTab })
}

export function showBottomTab(bottomTab: BottomTab): void {
  useSelection.setState({ bottomTab })
}
