import { Graph, layout } from '@dagrejs/dagre'
import { entryOf, type TeamDoc } from '../../agents/domain/team.ts'
import type { EdgeRef } from '../shell/selection.ts'
import type { Point } from './agent-edits.ts'
import { edgesOf } from './edge-edits.ts'

export const NODE_SIZE = { width: 204, height: 116 }
export const COLUMN_GAP = 132
const ROW_GAP = 24
const MAX_GUIDING_EDGES = 100

/** Left to right along the edges, with siblings in file order. */
export function tidyPlaces(doc: TeamDoc): Map<string, Point> {
  const graph = new Graph()
  graph.setGraph({ rankdir: 'LR', ranksep: COLUMN_GAP, nodesep: ROW_GAP })
  const ids = Object.keys(doc.agents ?? {})
  // Prefixed, because the graph keeps its nodes in a plain object, which would reorder ids that are numbers.
  for (const id of ids) graph.setNode(`#${id}`, { ...NODE_SIZE })
  for (const { from, to } of guidingEdges(doc).reverse()) graph.setEdge(`#${from}`, `#${to}`, {})
  layout(graph)
  return new Map(
    ids.map((id) => {
      const { x, y } = graph.node(`#${id}`)
      return [id, [Math.round(x - NODE_SIZE.width / 2), Math.round(y - NODE_SIZE.height / 2)]]
    }),
  )
}

/** Dagre takes seconds over hundreds of crossing edges, so a large team is laid out along a breadth-first tree of them. */
function guidingEdges(doc: TeamDoc): EdgeRef[] {
  const edges = edgesOf(doc)
  if (edges.length <= MAX_GUIDING_EDGES) return edges
  const leaving = Map.groupBy(edges, ({ from }) => from)
  const reached = new Set<string>()
  const tree: EdgeRef[] = []
  for (const root of [entryOf(doc) ?? '', ...leaving.keys()]) {
    const queue = reached.has(root) ? [] : [root]
    reached.add(root)
    for (const id of queue) {
      for (const edge of leaving.get(id) ?? []) {
        if (reached.has(edge.to)) continue
        reached.add(edge.to)
        queue.push(edge.to)
        tree.push(edge)
      }
    }
  }
  return tree
}

/** The first spot, from `wanted` downwards, that overlaps none of `taken`. */
export function freePlace([x, wantedY]: Point, taken: Iterable<Point>): Point {
  const step = NODE_SIZE.height + ROW_GAP
  const column = [...taken].filter(([otherX]) => Math.abs(otherX - x) < NODE_SIZE.width + ROW_GAP)
  let y = wantedY
  for (const [, otherY] of column.sort((a, b) => a[1] - b[1])) if (Math.abs(otherY - y) < step) y = otherY + step
  return [x, y]
}

/**
 * Where each agent is drawn. One without a position is laid out, and its place noted in `laidOut` rather than in the
 * file, so that it does not jump when the team changes around it.
 */
export function placesOf(doc: TeamDoc, laidOut: Map<string, Point>): Map<string, Point> {
  const places = new Map<string, Point>()
  const missing: string[] = []
  for (const [id, agent] of Object.entries(doc.agents ?? {})) {
    const place = agent.position ?? laidOut.get(id)
    if (place) places.set(id, place)
    else missing.push(id)
  }
  const tidy = missing.length > 0 ? tidyPlaces(doc) : undefined
  for (const id of missing) {
    const place = freePlace(tidy?.get(id) ?? [0, 0], places.values())
    places.set(id, place)
    laidOut.set(id, place)
  }
  return places
}
