import { shallow } from 'zustand/shallow'
import type { Grouping, LedgerFilter } from '../../agents/domain/ledger-views.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { agentName, type TeamDoc, USER } from '../../agents/domain/team.ts'
import { useRun } from '../run/run-store.ts'
import { useTeam } from '../team/team-store.ts'
import { formatDay } from './days.ts'

export const HEADINGS: Record<Grouping, string> = {
  agent: 'Agent',
  run: 'Run',
  model: 'Model',
  owner: 'Owner',
  caller: 'Caller',
  day: 'Day',
  asker: 'Asker',
  team: 'Team',
}

/** The open team's agents and their names, so that typing an agent's instructions leaves the ledger asleep. */
export function useAgentNames(): Record<string, string> {
  return useTeam(({ doc }) => namesOf(doc?.agents))
}

let latest: { agents: TeamDoc['agents']; names: Record<string, string> } = { agents: undefined, names: {} }

/** Worked out once for all who ask, since each slice of a chart does. */
function namesOf(agents: TeamDoc['agents']): Record<string, string> {
  if (agents === latest.agents) return latest.names
  const names = Object.fromEntries(Object.entries(agents ?? {}).map(([id, agent]) => [id, agentName(id, agent)]))
  latest = { agents, names: shallow(names, latest.names) ? latest.names : names }
  return latest.names
}

/** Gives the words for a line's key. Beyond the open team, an agent goes by its id. */
export function useNames({ team }: LedgerFilter): (by: Grouping, key: string) => string {
  const names = useAgentNames()
  const teamId = useRun((state) => state.teamId)
  const teamName = useTeam(({ doc }) => doc?.name)
  return (by, key) => {
    if (key === '') return by === 'model' ? 'No model' : 'None'
    if (by === 'day') return formatDay(key)
    if (by === 'team') return (key === teamId && teamName) || agentName(key)
    if (by === 'run' || by === 'model' || by === 'owner') return key
    if (key === USER) return 'You'
    return callerNameOf(key) ?? ((team === teamId && Object.hasOwn(names, key) && names[key]) || agentName(key))
  }
}
