import { getViewportForBounds, type Node, useReactFlow, useReactFlowStoreApi, useViewportStore } from '@xyflow/react'
import { useCallback, useEffect, useRef } from 'react'
import { shownPlaces } from '../team/commands.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { shownDoc, useTeam } from '../team/team-store.ts'

export const MIN_ZOOM = 0.05
/** Leaves the strip of controls at the foot free. */
export const FIT = { maxZoom: 1, padding: { x: '28px', top: '24px', bottom: '54px' } } as const

/**
 * `fit` frames the whole team, and is called when an agent is added out of sight. The team is also kept in view as the
 * canvas is resized and callers come, until `release` says that the user has chosen a view.
 */
export function useFraming(nodes: Node[]): { fit: () => void; release: () => void } {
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
  return { fit, release }
}
