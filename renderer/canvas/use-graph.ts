import type { Node, OnEdgesChange, OnNodesChange } from '@xyflow/react'
import { useCallback, useMemo, useRef, useState } from 'react'
import { agentName, entryOf, type TeamDoc } from '../../agents/domain/team.ts'
import { selectAgents, selectEdge, useSelection } from '../shell/selection.ts'
import { moveAgents, type Point } from '../team/agent-edits.ts'
import { describeEdge, edgesOf, keyOf } from '../team/edge-edits.ts'
import { isSameValue } from '../team/fields.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { shownPlaces } from '../team/shown-places.ts'
import { editTeam } from '../team/team-store.ts'
import { KEY_HINTS_ID } from './key-hints.tsx'
import type { FlowEdge } from './team-edge.tsx'
import { useCallerGraph } from './use-callers.ts'

const NO_DATA = {}
/** The team is one stop for Tab, however large it is. The arrow keys lead on from there. */
const TAB_STOP = { tabIndex: 0, 'aria-describedby': KEY_HINTS_ID }
const NO_TAB_STOP = { ...TAB_STOP, tabIndex: -1 }
const NO_DRAG = new Map<string, Point>()

/** React Flow's arrays, derived from the team, its callers and the selection. They hold shape only, and no traffic. */
export function useGraph(doc: TeamDoc) {
  const agentIds = useSelection((state) => state.agentIds)
  const selectedKey = useSelection(({ edge }) => edge && keyOf(edge))
  // A drag reaches the team only when it ends, which makes it one save and one undo step.
  const [dragged, setDragged] = useState(NO_DRAG)

  const freshNodes = useMemo(() => {
    const selected = new Set(agentIds)
    const places = shownPlaces(doc)
    const tabStop = [agentIds.at(-1), entryOf(doc), ...places.keys()].find((id) => id !== undefined && places.has(id))
    return Object.entries(doc.agents ?? {}).map(([id, agent]): Node => {
      const [x, y] = places.get(id) ?? [0, 0]
      const shape = { ...NODE_SIZE, measured: NODE_SIZE, position: { x, y } }
      const access = { ariaLabel: agentName(id, agent), domAttributes: id === tabStop ? TAB_STOP : NO_TAB_STOP }
      return { id, type: 'agent', data: NO_DATA, ...shape, ...access, selected: selected.has(id) }
    })
  }, [doc, agentIds])

  const freshEdges = useMemo(() => {
    return edgesOf(doc).map((edge): FlowEdge => {
      const { via, from, to } = edge
      const id = keyOf(edge)
      const ends = { source: from, target: to, sourceHandle: via, targetHandle: via }
      const access = { ariaLabel: describeEdge(doc, edge), domAttributes: NO_TAB_STOP }
      return { id, type: 'team', data: { edge }, ...ends, ...access, selected: id === selectedKey }
    })
  }, [doc, selectedKey])

  const callers = useCallerGraph(doc)
  const resting = useStable(freshNodes, callers.nodes)
  const edges = useStable(freshEdges, callers.edges)
  const nodes = useMemo(() => {
    if (dragged.size === 0) return resting
    return resting.map((node) => {
      const place = dragged.get(node.id)
      return place ? { ...node, position: { x: place[0], y: place[1] } } : node
    })
  }, [resting, dragged])

  const onNodesChange = useCallback<OnNodesChange>((changes) => {
    const selections = changes.getByType('select')
    if (selections.length > 0) {
      const ids = new Set(useSelection.getState().agentIds)
      for (const { id, selected } of selections) selected ? ids.add(id) : ids.delete(id)
      if (!isSameValue([...ids], useSelection.getState().agentIds)) selectAgents([...ids])
    }
    const moves = changes.getByType('position')
    if (moves.length === 0) return
    const places = new Map(
      moves.flatMap(({ id, position }): [string, Point][] => (position ? [[id, [position.x, position.y]]] : [])),
    )
    const dragging = moves.some((move) => move.dragging)
    setDragged(dragging ? places : NO_DRAG)
    if (!dragging) editTeam((team) => moveAgents(team, places))
  }, [])

  const onEdgesChange = useCallback<OnEdgesChange<FlowEdge>>(
    (changes) => {
      const selections = changes.getByType('select')
      const picked = selections.filter(({ selected }) => selected)
      const edge = edges.find(({ id }) => id === picked[0]?.id)?.data?.edge
      // A selection box also sweeps up the edges of its nodes, which is no request to inspect one.
      if (edge && !isBoxing.current) selectEdge(edge)
      else if (picked.length === 0 && selections.length > 0) useSelection.setState({ edge: null })
    },
    [edges],
  )

  const isBoxing = useRef(false)
  const onSelectionStart = useCallback(() => {
    isBoxing.current = true
  }, [])
  const onSelectionEnd = useCallback(() => {
    isBoxing.current = false
  }, [])

  return { nodes, edges, onNodesChange, onEdgesChange, onSelectionStart, onSelectionEnd }
}

/** Keeps the identity of each item that is unchanged, and of the list if all are, since React Flow redraws by identity. */
function useStable<Item extends { id: string }>(ofTeam: Item[], ofCallers: Item[]): Item[] {
  const last = useRef<Item[]>([])
  return useMemo(() => {
    const before = new Map(last.current.map((item) => [item.id, item]))
    const next = [...ofTeam, ...ofCallers].map((item) => {
      const old = before.get(item.id)
      return old && isSameValue(old, item) ? old : item
    })
    if (next.length !== last.current.length || next.some((item, index) => item !== last.current[index]))
      last.current = next
    return last.current
  }, [ofTeam, ofCallers])
}
