import { getViewportForBounds, type Node, useReactFlow, useReactFlowStoreApi, useViewportStore } from '@xyflow/react'
import { type RefObject, useCallback, useEffect, useRef } from 'react'
import { NODE_SIZE } from '../team/layout.ts'
import { shownPlaces } from '../team/shown-places.ts'
import { shownDoc, useTeam } from '../team/team-store.ts'
import { offerView } from './canvas-view.ts'

export const MIN_ZOOM = 0.05
/** Leaves the strip of controls at the foot free. */
export const FIT = { maxZoom: 1, padding: { x: '28px', top: '24px', bottom: '54px' } } as const

const REVEAL_MARGIN_PX = 12

/** How far to pan so that a stretch lies within the room. */
function shiftInto(start: number, end: number, roomStart: number, roomEnd: number): number {
  return Math.max(0, roomStart + REVEAL_MARGIN_PX - start) + Math.min(0, roomEnd - REVEAL_MARGIN_PX - end)
}

/**
 * Frames the whole team when an agent is added out of sight. The team is also kept in view as the canvas is resized and
 * callers come, until the function that this gives is called to say that the user has chosen a view.
 */
export function useFraming(nodes: Node[], frame: RefObject<HTMLElement | null>): () => void {
  const flow = useReactFlow()
  const { viewportStore } = useReactFlowStoreApi()
  const size = useViewportStore(({ width, height }) => `${width}x${height}`)
  const known = useRef({ nodes, size })
  const released = useRef(false)

  // From the team rather than from React Flow, which has yet to hear of an edit made in this tick.
  const fit = useCallback(() => {
    const doc = shownDoc(useTeam.getState())
    const callers = known.current.nodes.filter(({ type }) => type === 'caller').map(({ position }) => position)
    const places = [...(doc ? shownPlaces(doc).values() : [])].map(([x, y]) => ({ x, y })).concat(callers)
    if (places.length === 0) return
    const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)]
    const [x, y] = [Math.min(...xs), Math.min(...ys)]
    const bounds = {
      x,
      y,
      width: Math.max(...xs) - x + NODE_SIZE.width,
      height: Math.max(...ys) - y + NODE_SIZE.height,
    }
    const { width, height } = viewportStore.getState()
    released.current = false
    void flow.setViewport(getViewportForBounds(bounds, width, height, MIN_ZOOM, FIT.maxZoom, FIT.padding))
  }, [flow, viewportStore])

  useEffect(() => {
    const before = new Set(known.current.nodes.map((node) => node.id))
    const resized = known.current.size !== size
    known.current = { nodes, size }
    const { width, height, transform } = viewportStore.getState()
    if (width === 0 || height === 0) return
    const [panX, panY, zoom] = transform
    const isHidden = ({ position, width: nodeWidth = 0, height: nodeHeight = 0 }: Node) => {
      const [x, y] = [position.x * zoom + panX, position.y * zoom + panY]
      return x < 0 || y < 0 || x + nodeWidth * zoom > width || y + nodeHeight * zoom > height
    }
    const added = nodes.filter((node) => !before.has(node.id) && (node.type === 'agent' || !released.current))
    const outgrown = resized && !released.current && (zoom < FIT.maxZoom || nodes.some(isHidden))
    if (outgrown || added.some(isHidden)) fit()
  }, [nodes, size, fit, viewportStore])

  const release = useCallback(() => {
    released.current = true
  }, [])

  useEffect(() => {
    function reveal(element: Element): void {
      if (!frame.current) return
      const [box, room] = [element.getBoundingClientRect(), frame.current.getBoundingClientRect()]
      const dx = shiftInto(box.left, box.right, room.left, room.right)
      const dy = shiftInto(box.top, box.bottom, room.top, room.bottom)
      if (dx === 0 && dy === 0) return
      const { x, y, zoom } = flow.getViewport()
      release()
      void flow.setViewport({ x: x + dx, y: y + dy, zoom })
    }
    return offerView({ fit, reveal, zoomBy: (factor) => flow.zoomTo(flow.getZoom() * factor).then(release) })
  }, [fit, release, flow, frame])

  return release
}
