import { callerNameOf } from '../../agents/domain/serving.ts'
import { agentName, USER } from '../../agents/domain/team.ts'
import { useShownDoc } from '../team/team-store.ts'

/** The name of an agent in the team on show, or of a caller. An agent that the team no longer has goes by its id. */
export function useAgentName(id: string): string {
  return useShownDoc((doc) => (id === USER ? 'You' : (callerNameOf(id) ?? agentName(id, doc?.agents?.[id]))))
}

export function AgentName({ id }: { id: string }): string {
  return useAgentName(id)
}
