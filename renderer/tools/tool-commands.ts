import type { LucideIcon } from 'lucide-react'
import { create } from 'zustand'
import { type AgentDoc, agentName, type TeamDoc } from '../../agents/domain/team.ts'
import type { ToolConfig, ToolKind } from '../../agents/domain/tool-spec.ts'
import { useSelection } from '../shell/selection.ts'
import { agentOf, changeAgent, freeKey } from '../team/agent-edits.ts'
import { inspectAgent } from '../team/commands.ts'
import { editTeam, flushTeam, useTeam } from '../team/team-store.ts'
import { putTool, toolOf } from '../team/tool-edits.ts'
import { showNotice } from '../ui/toast.tsx'
import { describeTool, TOOL_ICONS } from './tool-looks.ts'

/** The type under which a dragged tool's key travels. */
export const TOOL_DRAG = 'application/x-switchboard-tool'

/** A kind of tool that has yet to be set up, or, with an `id`, one that the team has. */
export interface ToolOffer {
  key: string
  label: string
  description: string
  icon: LucideIcon
  kind: ToolKind
  id?: string
}

export type ToolDialog =
  | { step: 'whom'; offer: ToolOffer }
  /** With an `id` it changes that tool. `agentId` gets what is set up. */
  | { step: 'set-up'; kind: ToolKind; id?: string; agentId?: string }
  | { step: 'servers'; ids: string[] }

export const useToolDialog = create<{ dialog: ToolDialog | null }>(() => ({ dialog: null }))

export function showToolDialog(dialog: ToolDialog | null): void {
  useToolDialog.setState({ dialog })
}

export const closeToolDialog = () => showToolDialog(null)

const NEW_TOOLS: [ToolKind, label: string, description: string][] = [
  ['mcp', 'MCP server', 'The tools of a server: paste its settings'],
  ['tavily', 'Web search', 'Searches with Tavily or SearXNG'],
  ['fetch', 'Fetch pages', 'Reads public web pages as text'],
  ['folder', 'Folder', 'Lists, searches, reads and may write its files'],
]

export function toolOffers(tools: TeamDoc['tools'] = {}): ToolOffer[] {
  return [
    ...NEW_TOOLS.map(([kind, label, description]) => ({ key: `new:${kind}`, kind, label, description })),
    ...Object.entries(tools).map(([id, spec]) => ({
      key: id,
      id,
      kind: spec.kind,
      label: id,
      description: describeTool(spec),
    })),
  ].map((offer) => ({ ...offer, icon: TOOL_ICONS[offer.kind] }))
}

export function takesTools(agent?: AgentDoc): boolean {
  return agent !== undefined && agent.url === undefined && agent.page === undefined
}

/** Gives it to the agent, once it is set up. With no agent named, to the selected one, or else it asks which. */
export function offerTool(offer: ToolOffer, agentId?: string): void {
  const { doc } = useTeam.getState()
  const { agentIds } = useSelection.getState()
  const target = agentId ?? (agentIds.length === 1 ? agentIds.find((id) => takesTools(agentOf(doc, id))) : undefined)
  const agent = agentOf(doc, target ?? '')
  if (target === undefined) showToolDialog({ step: 'whom', offer })
  else if (takesTools(agent)) equip(target, offer)
  else showNotice(`${agentName(target, agent)} runs elsewhere, and has its own tools.`)
}

function equip(agentId: string, { kind, ...offer }: ToolOffer): void {
  const { doc } = useTeam.getState()
  const agent = agentOf(doc, agentId)
  // Fetching has nothing to set up, so one such tool serves the whole team.
  const fetcher = Object.entries(doc?.tools ?? {}).find(([, spec]) => spec.kind === 'fetch')?.[0]
  const id = offer.id ?? (kind === 'fetch' ? fetcher : undefined)
  inspectAgent(agentId)
  closeToolDialog()
  if (id && agent?.tools?.includes(id)) showNotice(`${agentName(agentId, agent)} already has “${id}”.`)
  else if (id) editTeam((team) => giveTool(team, agentId, id))
  else if (kind === 'fetch') setUpTools({ [freeToolId('fetch')]: { kind } }, agentId)
  else showToolDialog({ step: 'set-up', kind, agentId })
}

export function freeToolId(wanted: string): string {
  return freeKey(wanted, (key) => key in Object.prototype || toolOf(useTeam.getState().doc, key) !== undefined)
}

function giveTool(doc: TeamDoc, agentId: string, id: string): TeamDoc {
  return changeAgent(doc, agentId, { tools: [...new Set([...(agentOf(doc, agentId)?.tools ?? []), id])] })
}

/** One undo step. */
export function setUpTools(specs: Record<string, ToolConfig>, agentId?: string): void {
  editTeam((doc) =>
    Object.entries(specs).reduce((team, [id, spec]) => {
      const changed = putTool(team, id, spec)
      return agentId === undefined ? changed : giveTool(changed, agentId, id)
    }, doc),
  )
}

export function editTool(id: string): void {
  const kind = toolOf(useTeam.getState().doc, id)?.kind
  if (kind) showToolDialog(kind === 'mcp' ? { step: 'servers', ids: [id] } : { step: 'set-up', kind, id })
}

/** How the workbench knows a tool. It reads the file, so edits are saved first. */
export async function savedTool(tool: string): Promise<{ path: string; tool: string }> {
  await flushTeam()
  return { path: useTeam.getState().file?.path ?? '', tool }
}
