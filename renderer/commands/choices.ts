import { Bot } from 'lucide-react'
import { agentName } from '../../agents/domain/team.ts'
import { focusCanvas } from '../canvas/canvas-view.ts'
import { paletteSections } from '../palette/templates.ts'
import { useDirectory } from '../remote/directory-store.ts'
import { useSettings } from '../settings/settings-store.ts'
import type { EdgeRef } from '../shell/selection.ts'
import { agentOf } from '../team/agent-edits.ts'
import { connect, inspectAgent } from '../team/commands.ts'
import { edgeRefusal } from '../team/edge-edits.ts'
import { shownDoc, useTeam } from '../team/team-store.ts'
import { offerTool, toolOffers } from '../tools/tool-commands.ts'
import { type Command, isEnabled } from './command.ts'
import { MENUS, teamCommands } from './command-list.ts'
import { canEdit } from './conditions.ts'
import type { Picking } from './picker-store.ts'
import { PALETTE } from './view-commands.ts'

/** `kind` says what it is, or which menu it is from. */
export type Choice = Command & { kind: string }

interface Offer {
  title: string
  placeholder: string
  choices: Choice[]
  /** Why there are no choices, if there are none. */
  obstacle?: string
}

export function offerFor(picking: Picking): Offer {
  if (picking.kind === 'edge') return edgeOffer(picking)
  if (picking.kind === 'addition')
    return { title: 'Add to the team', placeholder: 'An agent or a tool', choices: additions('') }
  const commands = Object.entries(MENUS).flatMap(([kind, groups]) =>
    groups
      .flat()
      .filter((command) => command !== PALETTE)
      .map((command) => ({ ...command, kind })),
  )
  const teams = teamCommands().map((command) => ({ ...command, kind: 'Open team' }))
  const choices = [...agents('Agent ·', goToAgent), ...commands, ...teams, ...additions('Add ')].filter(isEnabled)
  return { title: 'Command palette', placeholder: 'A command, an agent, a team, or something to add', choices }
}

function goToAgent(id: string): void {
  inspectAgent(id)
  focusCanvas()
}

function agents(kind: string, run: (id: string) => void, where = (_id: string) => true): Choice[] {
  return Object.entries(shownDoc(useTeam.getState())?.agents ?? {})
    .filter(([id]) => where(id))
    .map(([id, agent]) => ({
      id: `agent:${id}`,
      label: agentName(id, agent),
      icon: Bot,
      kind: `${kind} ${id}`.trim(),
      run: () => run(id),
    }))
}

function additions(verb: string): Choice[] {
  if (!canEdit()) return []
  const sections = paletteSections(useDirectory.getState().entries, useSettings.getState().settings?.savedAgents)
  const templates = sections.flatMap(({ title, templates }) =>
    templates.map((template) => ({ ...template, kind: title })),
  )
  const tools = toolOffers(useTeam.getState().doc?.tools).map((offer) => ({
    ...offer,
    kind: 'Tools',
    add: () => offerTool(offer),
  }))
  return [...templates, ...tools].map(({ key, label, icon, kind, add }) => ({
    id: `${kind}:${key}`,
    label: verb + label,
    icon,
    kind,
    run() {
      add()
      focusCanvas()
    },
  }))
}

function edgeOffer({ via, from }: Omit<EdgeRef, 'to'>): Offer {
  const { doc } = useTeam.getState()
  const name = agentName(from, agentOf(doc, from))
  const refusal = (to: string) => (doc ? edgeRefusal(doc, { via, from, to }) : undefined)
  const other = Object.keys(doc?.agents ?? {}).find((id) => id !== from)
  return {
    title: via === 'then' ? `After ${name}, run` : `${name} may delegate to`,
    placeholder: 'An agent of this team',
    choices: agents(
      '',
      (to) => connect({ via, from, to }),
      (to) => !refusal(to),
    ),
    obstacle: other === undefined ? 'Add a second agent first.' : refusal(other),
  }
}
