import { showCanvas } from '../shell/panels.ts'
import { useSelection } from '../shell/selection.ts'
import { keyOf } from '../team/edge-edits.ts'
import { isDialogOpen } from '../ui/dialog.tsx'

/** What commands can ask of the canvas on screen. */
export interface CanvasView {
  /** Frames the whole team. */
  fit(): void
  zoomBy(factor: number): void
  /** Pans just far enough to show this node or edge. */
  reveal(element: Element): void
}

let view: CanvasView | undefined

export const canvasView = () => view

/** For an effect: gives back its own undoing. */
export function offerView(offered: CanvasView): () => void {
  view = offered
  return () => {
    if (view === offered) view = undefined
  }
}

/** Puts the focus on what is selected, or else on the canvas itself. */
export function focusCanvas(): void {
  showCanvas()
  // At once, for the next key, and again when an edit of this tick is drawn.
  focusSelected()
  requestAnimationFrame(() => {
    const selected = focusSelected()
    if (selected) view?.reveal(selected)
  })
}

function focusSelected(): Element | undefined {
  const canvas = document.querySelector<HTMLElement>('[data-canvas]')
  if (!canvas || isDialogOpen()) return undefined
  const { agentIds, edge } = useSelection.getState()
  const id = (edge ? keyOf(edge) : agentIds.at(-1)) ?? ''
  const selected = canvas.querySelector<HTMLElement | SVGElement>(`[tabindex][data-id="${CSS.escape(id)}"]`)
  const target = selected ?? canvas
  target.focus({ preventScroll: true })
  return selected ?? undefined
}
