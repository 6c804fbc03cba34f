import type { ModelSpec } from '../domain/model-spec.ts'
import { formatQuote, type PriceChange } from '../domain/prices.ts'
import { modelOf } from '../domain/team.ts'
import type { Meter } from '../models/meter.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { TeamLibrary } from '../teams/team-library.ts'
import type { Prices } from './prices.ts'

type Parts = { prices: Prices; models: Meter; teams: TeamLibrary; settings: SettingsTable }

/** Downloads the catalogue, and tells what that changed for the default model and the models of the known teams. */
export async function refreshPrices(parts: Parts, from?: string): Promise<PriceChange[]> {
  const { prices, models } = parts
  const quoted = await Promise.all(modelsInUse(parts).map(async (spec) => ({ spec, before: await models.quote(spec) })))
  await prices.download(from)
  const changes = new Map<string, PriceChange>()
  for (const { spec, before } of quoted) {
    const after = await models.quote(spec)
    const model = await prices.nameOf(spec, spec.baseUrl ?? '')
    if (formatQuote(before) !== formatQuote(after)) changes.set(model, { model, before, after })
  }
  return [...changes.values()]
}

function modelsInUse({ teams, settings }: Parts): ModelSpec[] {
  const named = teams.list().flatMap(({ path }) => {
    const team = teams.peek(path)?.team
    return team ? Object.values(team.agents).map((agent) => modelOf(team, agent)) : []
  })
  return [settings.get().defaultModel, ...named].flatMap((spec) =>
    spec && typeof spec === 'object' && (spec.baseUrl || spec.provider !== 'openai-compatible') ? spec : [],
  )
}
