import { getViewportForBounds, type Node, useReactFlow, useReactFlowStoreApi } from '@xyflow/react'
import { useCallback, useEffect, useRef } from 'react'
import { shownPlaces } from '../team/commands.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { useTeam } from '../team/team-store.ts'

export const MIN_ZOOM = 0.05
/** Leaves the strip of controls at the foot free. */
export const FIT = { maxZoom: 1, padding: { x: '28px', top: '24px', bottom: '54px' } } as const

/** Gives a function that frames the whole team, and calls it when an agent is added out of sight. */
export function useFraming(nodes: Node[]): () => void {
  const flow = useReactFlow()
  const { viewportStore } = useReactFlowStoreApi()

  // From the team rather than from React Flow, which has yet to hear of an edit made in this tick.
  const fit = useCallback(() => {
    const { doc } = useTeam.getState()
    const places = doc ? [...shownPlaces(doc).values()] : []
    if (places.length === 0) return
    const [xs, ys] = [places.map(([x]) => x), places.map(([, y]) => y)]
    const [x, y] = [Math.min(...xs), Math.min(...ys)]
    const bounds = {
      x,
      y,
      width: Math.max(...xs) - x + NODE_SIZE.width,
      height: Math.max(...ys) - y + NODE_SIZE.height,
    }
    const { width, height } = viewportStore.getState()
    void flow.setViewport(getViewportForBounds(bounds, width, height, MIN_ZOOM, FIT.maxZoom, FIT.padding))
  }, [flow, viewportStore])

  const known = useRef(nodes)
  useEffect(() => {
    const before = new Set(known.current.map((node) => node.id))
    known.current = nodes
    const { width, height, transform } = viewportStore.getState()
    const [panX, panY, zoom] = transform
    const isHidden = ({ position }: Node) => {
      const [x, y] = [position.x * zoom + panX, position.y * zoom + panY]
      return x < 0 || y < 0 || x + NODE_SIZE.width * zoom > width || y + NODE_SIZE.height * zoom > height
    }
    if (nodes.some((node) => !before.has(node.id) && isHidden(node))) fit()
  }, [nodes, fit, viewportStore])

  return fit
}
