import type { SavedAgent } from '../../agents/domain/reports.ts'
import { agentName } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { saveSettings } from '../settings/settings-store.ts'
import { clipAgents, freeKey } from '../team/agent-edits.ts'
import { leaveTeam } from '../team/clipping-paths.ts'
import { withFields } from '../team/fields.ts'
import { flushTeam, isAgreed, useTeam } from '../team/team-store.ts'
import { showNotice } from '../ui/toast.tsx'

/** Saving it again under the same name replaces the saved one. */
export async function saveAgent(id: string): Promise<void> {
  await flushTeam()
  const state = useTeam.getState()
  if (!state.doc || !state.file) return
  // What is dragged from the palette counts as agreed to.
  if (!isAgreed(state)) return showNotice('Agree to what this team does before you save its agents to the palette.')
  const { agents, models, tools } = leaveTeam(clipAgents(state.doc, new Map([[id, [0, 0]]])), state.file.path)
  const clipped = agents[id]
  if (!clipped) return
  const name = agentName(id, clipped)
  const { savedAgents } = await api.settings.get()
  const others = savedAgents.filter((saved) => agentName(saved.id, saved.agent) !== name)
  const savedId = freeKey(id, (key) => others.some((saved) => saved.id === key))
  const agent = withFields(clipped, { position: undefined, name: savedId === id ? clipped.name : name })
  const saved: SavedAgent = { id: savedId, agent, models, tools }
  await saveSettings({ savedAgents: [...others, saved] })
  showNotice(
    others.length < savedAgents.length
      ? `${name} is updated in the palette.`
      : `${name} is now in the palette, for every team.`,
  )
}

export async function removeSavedAgent(id: string): Promise<void> {
  const { savedAgents } = await api.settings.get()
  await saveSettings({ savedAgents: savedAgents.filter((saved) => saved.id !== id) })
}
