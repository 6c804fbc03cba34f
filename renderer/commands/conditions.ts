import { useSelection } from '../shell/selection.ts'
import { agentOf } from '../team/agent-edits.ts'
import { findEdge } from '../team/edge-edits.ts'
import { isEditable, shownDoc, useTeam } from '../team/team-store.ts'

export const canEdit = () => isEditable(useTeam.getState())
export const hasCanvas = () => shownDoc(useTeam.getState()) !== null

/** An undo can take away what is still selected. */
export function selectedAgents(): string[] {
  const doc = shownDoc(useTeam.getState())
  return useSelection.getState().agentIds.filter((id) => agentOf(doc, id))
}

export function hasSelection(): boolean {
  const { edge } = useSelection.getState()
  return edge ? findEdge(shownDoc(useTeam.getState()), edge) !== undefined : selectedAgents().length > 0
}

/** The `enabled` and `run` of a command for exactly one selected agent. */
export function forOneAgent(run: (id: string) => unknown) {
  return { enabled: () => canEdit() && selectedAgents().length === 1, run: () => run(selectedAgents()[0] ?? '') }
}
