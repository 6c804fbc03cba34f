import { changeAgent } from '../team/agent-edits.ts'
import { editTeam } from '../team/team-store.ts'
import { Switch } from '../ui/field.tsx'
import { AGENT_DEFAULTS, unlessDefault } from './agent-defaults.ts'
import type { AgentProps } from './section.tsx'

interface AgentSwitchProps extends AgentProps {
  field: 'questions' | 'approve' | 'callersApprove' | 'expose' | 'lendModel'
  label: string
  hint: string
}

export function AgentSwitch({ id, agent, field, label, hint }: AgentSwitchProps) {
  const fallback = AGENT_DEFAULTS[field]
  return (
    <Switch
      label={label}
      hint={hint}
      checked={agent[field] ?? fallback}
      onChange={(on) => editTeam((team) => changeAgent(team, id, { [field]: unlessDefault(on, fallback) }))}
    />
  )
}
