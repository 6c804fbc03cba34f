import { dirname, resolve } from 'node:path'
import type { ModelSpec } from '../domain/model-spec.ts'
import { Refusal } from '../domain/refusal.ts'
import { agentName, modelOf } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import type { SettingsTable } from '../store/settings.ts'

/** The model that an agent thinks with; undefined for `model: none`. */
export function resolveModel({ team, path }: LoadedTeam, id: string, settings: SettingsTable): ModelSpec | undefined {
  const agent = team.agents[id]
  const named = agent && modelOf(team, agent)
  if (named === 'none') return undefined
  const spec = named === 'default' ? settings.one('defaultModel') : named
  if (spec) return spec.file ? { ...spec, file: resolve(dirname(path), spec.file) } : spec
  throw new Refusal(
    'no-model',
    `${agentName(id, agent)} needs a model. Set up a default one under Models in the window, or name one in the team file.`,
  )
}
