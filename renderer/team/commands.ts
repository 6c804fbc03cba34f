import { entryOf, type TeamDoc } from '../../agents/domain/team.ts'
import {
  clearSelection,
  type EdgeRef,
  selectAgents,
  selectEdge,
  showRightTab,
  useSelection,
} from '../shell/selection.ts'
import { showNotice } from '../ui/toast.tsx'
import { type Clipping, insertAgents, moveAgents, type Point, removeAgents } from './agent-edits.ts'
import { enterTeam } from './clipping-paths.ts'
import { addEdge, changeEdge, edgeRefusal, pausesOn, removeEdge } from './edge-edits.ts'
import { withFields } from './fields.ts'
import { COLUMN_GAP, freePlace, NODE_SIZE, tidyPlaces } from './layout.ts'
import { shownPlaces } from './shown-places.ts'
import { editTeam, shownDoc, teamPath, useTeam } from './team-store.ts'

/** Without a place, it goes in the column to the right of the entry. */
export function addAgents(clipping: Clipping, place?: Point): void {
  insertAndSelect(enterTeam(clipping, teamPath()), (doc) => {
    const places = shownPlaces(doc)
    const entry = places.get(entryOf(doc) ?? '')
    return place ?? freePlace(entry ? [entry[0] + NODE_SIZE.width + COLUMN_GAP, entry[1]] : [0, 0], places.values())
  })
}

export function insertAndSelect(clipping: Clipping, offset: (doc: TeamDoc) => Point): void {
  let ids: string[] = []
  editTeam((doc) => {
    const inserted = insertAgents(doc, clipping, offset(doc))
    ids = inserted.ids
    return inserted.doc
  })
  if (ids.length > 0) selectAgents(ids)
}

/** Says why not, where the edge is refused. */
export function connect(edge: EdgeRef): void {
  editTeam((doc) => (isRefused(doc, edge) ? doc : addEdge(doc, edge)))
}

export function switchEdgeKind(edge: EdgeRef): void {
  const other: EdgeRef = { ...edge, via: edge.via === 'then' ? 'connection' : 'then' }
  const before = useTeam.getState().doc
  editTeam((doc) => {
    if (isRefused(doc, other)) return doc
    return changeEdge(addEdge(removeEdge(doc, edge), other), other, { pause: pausesOn(doc, edge) || undefined })
  })
  if (useTeam.getState().doc !== before) selectEdge(other)
}

export function setPause(edge: EdgeRef, on: boolean): void {
  editTeam((doc) => changeEdge(doc, edge, { pause: on || undefined }))
}

function isRefused(doc: TeamDoc, edge: EdgeRef): boolean {
  const refusal = edgeRefusal(doc, edge)
  if (refusal) showNotice(refusal)
  return refusal !== undefined
}

export function inspectAgent(id: string): void {
  selectAgents([id])
  showRightTab('agent')
}

export function makeEntry(entry: string): void {
  editTeam((doc) => withFields(doc, { entry }))
}

export function selectAll(): void {
  selectAgents(Object.keys(shownDoc(useTeam.getState())?.agents ?? {}))
}

export function deleteSelection(): void {
  const { agentIds, edge } = useSelection.getState()
  editTeam((doc) => (edge ? removeEdge(doc, edge) : removeAgents(doc, agentIds)))
  clearSelection()
}

export function tidy(): void {
  editTeam((doc) => moveAgents(doc, tidyPlaces(doc)))
}
