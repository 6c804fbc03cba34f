import type { Channel } from '../../agents/domain/channel.ts'
import { edgeOf, type TeamDoc } from '../../agents/domain/team.ts'
import type { EdgeRef } from '../shell/selection.ts'
import { agentOf } from './agent-edits.ts'
import { changeEdge, type EdgeDoc, findEdge } from './edge-edits.ts'
import { editTeam } from './team-store.ts'

export const CHANNEL_NAMES: Record<Channel, string> = {
  a2a: 'A2A',
  'agent-tool': 'Agent as a tool',
  tools: 'Raw tools',
}

/** Who thinks and who pays. */
export function channelMeaning(channel: Channel, from: string, to: string): string {
  return {
    a2a: `${to} thinks and pays, and may ask back.`,
    'agent-tool': `${to} thinks and pays, one call at a time.`,
    tools: `${from} thinks and pays, with ${to}’s tools.`,
  }[channel]
}

/** A pipeline and a remote agent always speak A2A. */
export function hasChannel(doc: TeamDoc | null, { via, to }: EdgeRef): boolean {
  const target = agentOf(doc, to)
  return via === 'connection' && target !== undefined && target.url === undefined
}

export function channelOn(doc: TeamDoc | null, edge: EdgeRef): Channel {
  const { channel }: EdgeDoc = edgeOf(findEdge(doc, edge) ?? edge.to)
  return (hasChannel(doc, edge) && channel) || 'a2a'
}

export function setChannel(edges: EdgeRef[], channel: Channel): void {
  const fields = { channel: channel === 'a2a' ? undefined : channel }
  editTeam((doc) => edges.reduce((team, edge) => changeEdge(team, edge, fields), doc))
}
