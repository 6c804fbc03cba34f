import { type AgentDoc, edgeOf, entryOf, type TeamDoc, teamId } from '../../agents/domain/team.ts'
import { isSameValue, shapeFault, unlessEmpty, withFields } from './fields.ts'
import { renameTools, toolOf, toolsNamedBy } from './tool-edits.ts'

export type Point = [x: number, y: number]

export const EDGE_LISTS = { connection: 'connections', then: 'then' } as const

export function agentOf(doc: TeamDoc | null, id: string): AgentDoc | undefined {
  return doc?.agents && Object.hasOwn(doc.agents, id) ? doc.agents[id] : undefined
}

export function changeAgent(doc: TeamDoc, id: string, fields: Partial<AgentDoc>): TeamDoc {
  const agent = agentOf(doc, id)
  const changed = agent && withFields(agent, fields)
  return !changed || changed === agent ? doc : { ...doc, agents: { ...doc.agents, [id]: changed } }
}

export function moveAgents(doc: TeamDoc, places: Iterable<[string, Point]>): TeamDoc {
  const agents = { ...doc.agents }
  let moved = false
  for (const [id, [x, y]] of places) {
    const agent = agentOf(doc, id)
    if (!agent) continue
    agents[id] = withFields(agent, { position: [Math.round(x), Math.round(y)] })
    moved ||= agents[id] !== agent
  }
  return moved ? { ...doc, agents } : doc
}

/** `wanted`, or else the first of "wanted-2", "wanted-3"… that is not taken. */
export function freeKey(wanted: string, taken: (key: string) => boolean): string {
  const stem = wanted.replace(/-\d+$/, '').slice(0, 54)
  let key = wanted
  for (let n = 2; taken(key); n++) key = `${stem}-${n}`
  return key
}

/** Agents on their way into a team, with the models and tools that they name. */
export interface Clipping {
  agents: Record<string, AgentDoc>
  models?: TeamDoc['models']
  tools?: TeamDoc['tools']
}

/** Keeps the edges among the clipped agents, and drops those that lead out. */
export function clipAgents(doc: TeamDoc, places: Map<string, Point>): Clipping {
  const clipped = Object.entries(doc.agents ?? {}).filter(([id]) => places.has(id))
  const used = new Set(clipped.map(([, agent]) => agent.model))
  const named = new Set(clipped.flatMap(([, agent]) => toolsNamedBy(agent)))
  return {
    agents: Object.fromEntries(
      clipped.map(([id, agent]) => [
        id,
        { ...retarget(agent, (to) => (places.has(to) ? to : undefined)), position: places.get(id) },
      ]),
    ),
    models: Object.fromEntries(Object.entries(doc.models ?? {}).filter(([key]) => used.has(key))),
    tools: Object.fromEntries(Object.entries(doc.tools ?? {}).filter(([key]) => named.has(key))),
  }
}

/** A tool that the team already has is shared. Another one of the same name is not, so the newcomer is renamed. */
function insertTools(doc: TeamDoc, clipping: Clipping) {
  const tools = { ...doc.tools }
  const toolIds = new Map<string, string>()
  for (const [id, spec] of Object.entries(clipping.tools ?? {})) {
    const free = freeKey(id, (key) => Object.hasOwn(tools, key) && !isSameValue(toolOf(doc, key), spec))
    tools[free] ??= spec
    toolIds.set(id, free)
  }
  return { tools: unlessEmpty(tools) ?? doc.tools, toolIds }
}

/** Adds the agents under ids that are free. A model that the team already has under that key stays as it is. */
export function insertAgents(doc: TeamDoc, clipping: Clipping, [dx, dy]: Point): { doc: TeamDoc; ids: string[] } {
  const taken = new Set(Object.keys(doc.agents ?? {}))
  const wasEmpty = taken.size === 0
  const newIds = new Map<string, string>()
  for (const id of Object.keys(clipping.agents)) {
    const free = freeKey(id, (key) => taken.has(key))
    taken.add(free)
    newIds.set(id, free)
  }
  const { tools, toolIds } = insertTools(doc, clipping)
  const agents = { ...doc.agents }
  for (const [id, agent] of Object.entries(clipping.agents)) {
    const newId = newIds.get(id) ?? id
    const [x, y] = agent.position ?? [0, 0]
    agents[newId] = withFields(
      retarget(renameTools(agent, toolIds), (to) => newIds.get(to)),
      {
        name: agent.name && newId !== id ? `${agent.name.replace(/ \d+$/, '')} ${newId.split('-').at(-1)}` : agent.name,
        position: [Math.round(x + dx), Math.round(y + dy)],
      },
    )
  }
  const ids = [...newIds.values()]
  const models = unlessEmpty({ ...clipping.models, ...doc.models }) ?? doc.models
  // `agents` goes last, so that a new `entry`, `models` or `tools` is written above it.
  const head = withFields(doc, { entry: wasEmpty ? ids[0] : doc.entry, models, tools, agents: undefined })
  return { doc: { ...head, agents }, ids }
}

/** Also removes the edges that led to them. If the entry goes, the first agent that is left takes over. */
export function removeAgents(doc: TeamDoc, ids: readonly string[]): TeamDoc {
  const gone = new Set(ids.filter((id) => agentOf(doc, id)))
  if (gone.size === 0) return doc
  const agents = Object.fromEntries(
    Object.entries(doc.agents ?? {})
      .filter(([id]) => !gone.has(id))
      .map(([id, agent]) => [id, retarget(agent, (to) => (gone.has(to) ? undefined : to))]),
  )
  return withFields(doc, { agents, entry: doc.entry && gone.has(doc.entry) ? entryOf({ agents }) : doc.entry })
}

/** The team with the id that its costs are filed under written out, or undefined if that is no valid `id`. */
export function withPinnedId(doc: TeamDoc): TeamDoc | undefined {
  const pinned = withFields(doc, { id: teamId(doc) })
  return shapeFault(pinned) ? undefined : pinned
}

/** A new name must not move the team to fresh wallets. */
export function renameTeam(doc: TeamDoc, name: string): TeamDoc {
  return name === doc.name ? doc : { ...(withPinnedId(doc) ?? doc), name }
}

/** Points each edge at `newTarget(to)`, or drops it where that is undefined. */
function retarget(agent: AgentDoc, newTarget: (to: string) => string | undefined): AgentDoc {
  let changed = agent
  for (const list of Object.values(EDGE_LISTS)) {
    const before: (string | { to: string })[] = agent[list] ?? []
    if (before.length === 0) continue
    const after = before.flatMap((edge) => {
      const to = newTarget(edgeOf(edge).to)
      if (to === undefined) return []
      return [typeof edge === 'string' ? to : withFields(edge, { to })]
    })
    changed = withFields(changed, { [list]: unlessEmpty(after) })
  }
  return changed
}
