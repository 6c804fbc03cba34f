import type { Point } from '../team/agent-edits.ts'

export const DIRECTIONS = ['Left', 'Up', 'Down', 'Right'] as const
export type Direction = (typeof DIRECTIONS)[number]

export const VECTORS: Record<Direction, Point> = { Left: [-1, 0], Up: [0, -1], Down: [0, 1], Right: [1, 0] }

/** So that an agent in the same row or column wins over a closer one that is off to the side. */
const ASIDE_WEIGHT = 2

/** The agent that an arrow key leads to. Agents on the very same spot count as a row, in the file's order. */
export function nearest(places: Map<string, Point>, from: string, direction: Direction): string | undefined {
  const [dx, dy] = VECTORS[direction]
  const points = [...places].map(([id, [x, y]], index) => ({ id, x: x + index / 1e6, y }))
  const start = points.find(({ id }) => id === from)
  if (!start) return undefined
  return points
    .map(({ id, x, y }) => ({
      id,
      ahead: (x - start.x) * dx + (y - start.y) * dy,
      aside: Math.abs((x - start.x) * dy + (y - start.y) * dx),
    }))
    .filter(({ ahead, aside }) => ahead >= 1 || (ahead > 0 && aside === 0))
    .sort((a, b) => a.ahead - b.ahead + (a.aside - b.aside) * ASIDE_WEIGHT)[0]?.id
}
