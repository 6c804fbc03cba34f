import { agentName, entryOf, type TeamDoc } from '../../agents/domain/team.ts'
import { agentOf } from './agent-edits.ts'
import { describeEdge, edgesOf, keyOf } from './edge-edits.ts'

const NAMED_AT_MOST = 3

/** What an edit changed in the team's shape, for those who cannot see the canvas. Empty if nothing. */
export function describeEdit(before: TeamDoc, after: TeamDoc): string {
  const agents = sentences(
    tell('Added', agentsOnlyIn(after, before), 'agents'),
    tell('Removed', agentsOnlyIn(before, after), 'agents'),
  )
  if (agents) return agents
  const entry = entryOf(after)
  return sentences(
    tell('Added edge:', edgesOnlyIn(after, before), 'edges'),
    tell('Removed edge:', edgesOnlyIn(before, after), 'edges'),
    tell('Moved', moved(before, after), 'agents'),
    entry !== undefined && entry !== entryOf(before) && `${agentName(entry, agentOf(after, entry))} is the entry.`,
  )
}

const sentences = (...all: (string | false)[]) => all.filter(Boolean).join(' ')

function tell(verb: string, names: string[], plural: string): string | false {
  if (names.length > NAMED_AT_MOST) return `${verb.split(' ')[0]} ${names.length} ${plural}.`
  return names.length > 0 && `${verb} ${names.join(', ')}.`
}

function agentsOnlyIn(doc: TeamDoc, other: TeamDoc): string[] {
  return Object.entries(doc.agents ?? {}).flatMap(([id, agent]) => (agentOf(other, id) ? [] : agentName(id, agent)))
}

function edgesOnlyIn(doc: TeamDoc, other: TeamDoc): string[] {
  const others = new Set(edgesOf(other).map(keyOf))
  return edgesOf(doc).flatMap((edge) => (others.has(keyOf(edge)) ? [] : describeEdge(doc, edge)))
}

function moved(before: TeamDoc, after: TeamDoc): string[] {
  return Object.entries(after.agents ?? {}).flatMap(([id, agent]) => {
    const { position } = agent
    if (String(position) === String(agentOf(before, id)?.position)) return []
    return `${agentName(id, agent)} ${position ? `to ${position.join(', ')}` : 'back'}`
  })
}
