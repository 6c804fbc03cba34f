import { entryOf } from '../../agents/domain/team.ts'
import { selectAgents, selectEdge, useSelection } from '../shell/selection.ts'
import { moveAgents, type Point } from '../team/agent-edits.ts'
import { edgesOf, keyOf } from '../team/edge-edits.ts'
import { shownPlaces } from '../team/shown-places.ts'
import { editTeam, shownDoc, useTeam } from '../team/team-store.ts'
import { announce } from '../ui/announcer.tsx'
import { type Direction, nearest, VECTORS } from './nearest.ts'

const NUDGE_PX = 20

/** The agent whose edges are being gone through. */
let pivot: string | undefined

/** Where an arrow leads: to the nearest agent, to an end of the selected edge, or at first to the entry. */
function neighbour(direction: Direction): string | undefined {
  const doc = shownDoc(useTeam.getState())
  if (!doc) return undefined
  const places = shownPlaces(doc)
  const { agentIds, edge } = useSelection.getState()
  if (edge) return direction === 'Left' || direction === 'Up' ? edge.from : edge.to
  const from = agentIds.findLast((id) => places.has(id))
  if (from !== undefined) return nearest(places, from, direction)
  return [entryOf(doc) ?? '', ...places.keys()].find((id) => places.has(id))
}

export function goToAgent(direction: Direction): void {
  const id = neighbour(direction)
  if (id !== undefined) selectAgents([id])
}

export function extendSelection(direction: Direction): void {
  const id = neighbour(direction)
  if (id === undefined) return
  const ids = [...useSelection.getState().agentIds.filter((other) => other !== id), id]
  selectAgents(ids)
  announce(`${ids.length} selected.`)
}

export function nudgeSelection(direction: Direction): void {
  const [dx, dy] = VECTORS[direction]
  const selected = new Set(useSelection.getState().agentIds)
  editTeam((doc) => {
    const places = [...shownPlaces(doc)].filter(([id]) => selected.has(id))
    return moveAgents(
      doc,
      places.map(([id, [x, y]]): [string, Point] => [id, [x + dx * NUDGE_PX, y + dy * NUDGE_PX]]),
    )
  }, 'arrow keys')
}

/** Goes round the selected agent's edges, or with nothing selected round the whole team's. */
export function goToEdge(step: 1 | -1): void {
  const doc = shownDoc(useTeam.getState())
  const { agentIds, edge } = useSelection.getState()
  if (!edge) pivot = agentIds.at(-1)
  else if (pivot !== edge.from && pivot !== edge.to) pivot = undefined
  const edges = (doc ? edgesOf(doc) : []).filter(
    ({ from, to }) => pivot === undefined || pivot === from || pivot === to,
  )
  const index = edges.findIndex((each) => edge && keyOf(each) === keyOf(edge))
  const next = edges.at(index < 0 ? Math.min(step, 0) : (index + step) % edges.length)
  if (next) selectEdge(next)
  else announce('No edges here.')
}
