import { focusCanvas } from '../canvas/canvas-view.ts'
import { extendSelection, goToAgent, goToEdge, nudgeSelection } from '../canvas/keyboard-steps.ts'
import { DIRECTIONS, type Direction } from '../canvas/nearest.ts'
import { clearSelection } from '../shell/selection.ts'
import type { Command } from './command.ts'

function arrows(modifier: string, step: (direction: Direction) => void) {
  const directions = new Map(DIRECTIONS.map((direction) => [modifier + direction, direction]))
  return { keys: [...directions.keys()], run: (keys = '') => step(directions.get(keys) ?? 'Right') }
}

/** The ways around the canvas, which make sense as keys only. */
export const STEPS = [
  { id: 'go', label: 'Go to the nearest agent', ...arrows('', goToAgent) },
  { id: 'extend', label: 'Select that agent too', ...arrows('Mod+', extendSelection) },
  { id: 'move', label: 'Move the selected agents', ...arrows('Shift+', nudgeSelection) },
  {
    id: 'edges',
    label: 'Go through the agent’s edges',
    keys: ['E', 'Shift+E'],
    run: (keys?: string) => goToEdge(keys === 'E' ? 1 : -1),
  },
  { id: 'deselect', label: 'Select nothing', keys: ['Escape'], run: clearSelection },
].map(
  (step): Command => ({
    ...step,
    scope: 'canvas',
    run(keys) {
      step.run(keys)
      focusCanvas()
    },
  }),
)
