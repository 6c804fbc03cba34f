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
import { type Clipping, clipAgents, insertAgents, moveAgents, type Point, removeAgents } from './agent-edits.ts'
import { enterTeam, leaveTeam } from './clipping-paths.ts'
import { addEdge, changeEdge, edgeRefusal, pausesOn, removeEdge } from './edge-edits.ts'
import { withFields } from './fields.ts'
import { COLUMN_GAP, freePlace, NODE_SIZE, placesOf, tidyPlaces } from './layout.ts'
import { editTeam, flushTeam, isAgreed, shownDoc, useTeam } from './team-store.ts'

const COPY_OFFSET = 36

const laidOutByPath = new Map<string | undefined, Map<string, Point>>()
const laidOutInPast = new WeakMap<TeamDoc, Map<string, Point>>()

/** `path` is the team that it came from, and `agreed` whether the user has agreed to what that team does. */
let clipboard: { clipping: Clipping; path: string; agreed: boolean } | undefined

const teamPath = () => useTeam.getState().file?.path ?? ''

export function shownPlaces(doc: TeamDoc): Map<string, Point> {
  const { file, past } = useTeam.getState()
  const laidOut = (doc === past ? laidOutInPast.get(doc) : laidOutByPath.get(file?.path)) ?? new Map()
  if (doc === past) laidOutInPast.set(doc, laidOut)
  else laidOutByPath.set(file?.path, laidOut)
  return placesOf(doc, laidOut)
}

/** Without a place, it goes in the column to the right of the entry. */
export function addAgents(clipping: Clipping, place?: Point): void {
  insert(enterTeam(clipping, teamPath()), (doc) => {
    const places = shownPlaces(doc)
    const entry = places.get(entryOf(doc) ?? '')
    return place ?? freePlace(entry ? [entry[0] + NODE_SIZE.width + COLUMN_GAP, entry[1]] : [0, 0], places.values())
  })
}

function insert(clipping: Clipping, offset: (doc: TeamDoc) => Point): void {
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

function clipSelection(): Clipping | undefined {
  const { doc, past } = useTeam.getState()
  if (past) return undefined
  const selected = new Set(useSelection.getState().agentIds)
  const places = doc ? [...shownPlaces(doc)].filter(([id]) => selected.has(id)) : []
  return doc && places.length > 0 ? clipAgents(doc, new Map(places)) : undefined
}

export function copySelection(): void {
  const clipping = clipSelection()
  if (!clipping) return
  const { doc } = useTeam.getState()
  const copied = { clipping, path: teamPath(), agreed: isAgreed(useTeam.getState()) }
  clipboard = copied
  if (copied.agreed) return
  // An edit that is not saved yet, such as an undo, may have brought back something that still needs consent.
  const stop = useTeam.subscribe(({ file, cleanDoc }) => {
    if (cleanDoc === doc) copied.agreed = Boolean(file?.doc) && file?.consent.length === 0
  })
  void flushTeam().then(stop, stop)
}

export function cutSelection(): void {
  if (useSelection.getState().agentIds.length === 0) return
  copySelection()
  deleteSelection()
}

export function canPaste(): boolean {
  return clipboard !== undefined
}

/** `place` is where the top left corner of what was copied goes. */
export function paste(place?: Point): void {
  if (!clipboard) return
  // What is entered in the window counts as agreed to, so a paste must not carry a tool, module or key past the consent step.
  const { clipping, path, agreed } = clipboard
  const isHome = path === teamPath()
  if (!agreed && !isHome) {
    showNotice(
      'These agents come from a team that you have not agreed to yet. Agree to it there, then copy them again.',
    )
    return
  }
  insertCopy(isHome ? clipping : enterTeam(leaveTeam(clipping, path), teamPath()), place)
}

export function duplicateSelection(): void {
  const clipping = clipSelection()
  if (clipping) insertCopy(clipping)
}

function insertCopy(clipping: Clipping, place?: Point): void {
  const points = Object.values(clipping.agents).map(({ position }): Point => position ?? [0, 0])
  insert(clipping, (doc) => {
    if (place) return [place[0] - Math.min(...points.map(([x]) => x)), place[1] - Math.min(...points.map(([, y]) => y))]
    const taken = new Set([...shownPlaces(doc).values()].map(String))
    let offset = 0
    while (points.some(([x, y]) => taken.has(String([x + offset, y + offset])))) offset += COPY_OFFSET
    return [offset, offset]
  })
}

export function tidy(): void {
  editTeam((doc) => moveAgents(doc, tidyPlaces(doc)))
}
