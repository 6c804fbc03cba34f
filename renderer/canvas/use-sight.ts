import { useViewportStore } from '@xyflow/react'
import { NODE_SIZE } from '../team/layout.ts'

/** Below this, small text cannot be read, and drawing it would be most of a large team's frame. */
const FAR_ZOOM = 0.35

export function useIsFar(): boolean {
  return useViewportStore(({ transform }) => transform[2] < FAR_ZOOM)
}

/** Whether anything within a node's reach of the box with these two corners is in view. */
export function useInSight(x: number, y: number, otherX = x, otherY = y): boolean {
  return useViewportStore(({ width, height, transform: [panX, panY, zoom] }) => {
    const isWithin = (a: number, b: number, pan: number, room: number) =>
      (Math.max(a, b) + NODE_SIZE.width) * zoom + pan > 0 && (Math.min(a, b) - NODE_SIZE.width) * zoom + pan < room
    return isWithin(x, otherX, panX, width) && isWithin(y, otherY, panY, height)
  })
}
