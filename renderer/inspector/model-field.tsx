import { openModelDialog, useSettings } from '../settings/settings-store.ts'
import { changeAgent } from '../team/agent-edits.ts'
import { DocField } from '../team/doc-field.tsx'
import { parseNumber } from '../team/fields.ts'
import { editTeam } from '../team/team-store.ts'
import { Field } from '../ui/field.tsx'
import { Select } from '../ui/select.tsx'
import { AGENT_DEFAULTS } from './agent-defaults.ts'
import type { AgentProps } from './section.tsx'

// No key of `models` can start with a colon.
const DEFAULT = ':default'
const SET_UP = ':set-up'

export function MaxOutputField({ id, agent }: AgentProps) {
  return (
    <DocField
      label="Max output tokens"
      value={agent.maxOutputTokens}
      placeholder={String(AGENT_DEFAULTS.maxOutputTokens)}
      change={(team, typed) => changeAgent(team, id, { maxOutputTokens: parseNumber(typed) })}
    />
  )
}

export function ModelField({ doc, id, agent }: AgentProps) {
  const defaultId = useSettings(({ settings }) => settings?.defaultModel?.id)
  const value = agent.model ?? DEFAULT
  const options = [
    { value: DEFAULT, label: `Your default (${defaultId ?? 'not set yet'})` },
    ...Object.entries(doc.models ?? {}).map(([key, model]) => ({
      value: key,
      label: key === model.id ? key : `${key} (${model.id})`,
    })),
    ...(agent.page ? [] : [{ value: 'none', label: 'None: skills only' }]),
  ]
  if (!options.some((option) => option.value === value)) options.push({ value, label: value })

  function choose(model: string) {
    if (model === SET_UP) openModelDialog({ forAgent: id })
    else editTeam((team) => changeAgent(team, id, { model: model === DEFAULT ? undefined : model }))
  }

  const hint =
    value === 'none' && 'It answers with its skills, or hands the message to a connected agent whose skill fits.'
  return (
    <Field label="Model" hint={hint}>
      <Select value={value} options={[...options, { value: SET_UP, label: 'Set up a model…' }]} onChange={choose} />
    </Field>
  )
}
