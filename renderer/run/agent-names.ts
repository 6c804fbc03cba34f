import { agentName, USER } from '../../agents/domain/team.ts'
import { useTeam } from '../team/team-store.ts'

/** An agent's name in the open team. One that a past run had, and the team no longer has, goes by its id. */
export function useAgentName(id: string): string {
  return useTeam(({ doc }) => (id === USER ? 'You' : agentName(id, doc?.agents?.[id])))
}

export function AgentName({ id }: { id: string }): string {
  return useAgentName(id)
}
