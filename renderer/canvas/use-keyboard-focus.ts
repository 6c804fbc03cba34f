import {
  type FocusEvent,
  type KeyboardEvent,
  type RefObject,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import type { TeamDoc } from '../../agents/domain/team.ts'
import { selectAgents, selectEdge, useSelection } from '../shell/selection.ts'
import { describeEdit } from '../team/describe-edit.ts'
import { edgesOf, keyOf } from '../team/edge-edits.ts'
import { announce } from '../ui/announcer.tsx'
import { canvasView } from './canvas-view.ts'
import { agentAt } from './drops.ts'

/** Ties the focus to the selection, and says aloud what each edit did. Gives props for the canvas. */
export function useKeyboardFocus(frame: RefObject<HTMLElement | null>, doc: TeamDoc) {
  const drawn = useRef(doc)
  const [byKeys, setByKeys] = useState(false)
  const focused = useRef<Element>(undefined)

  useLayoutEffect(() => {
    const words = describeEdit(drawn.current, doc)
    drawn.current = doc
    if (words) announce(words)
  }, [doc])

  // An undo can remove what has the focus, which would then be nowhere.
  useEffect(() => {
    const request = requestAnimationFrame(() => {
      if (focused.current?.isConnected !== false) return
      focused.current = undefined
      if (document.activeElement === document.body) frame.current?.focus()
    })
    return () => cancelAnimationFrame(request)
  }, [doc, frame])

  function select(element: EventTarget): void {
    const id = agentAt(element)
    const key = element instanceof SVGElement && element.dataset.id
    const edge = key && edgesOf(doc).find((each) => keyOf(each) === key)
    if (edge) selectEdge(edge)
    else if (id !== undefined && !useSelection.getState().agentIds.includes(id)) selectAgents([id])
  }

  return {
    'data-by-keys': byKeys,
    onBlur: () => setByKeys(false),
    onPointerDownCapture() {
      setByKeys(false)
      if (!frame.current?.contains(document.activeElement)) frame.current?.focus({ focusVisible: false })
    },
    onFocus({ target }: FocusEvent) {
      focused.current = target
      setByKeys(target.matches(':is([data-canvas], [data-id]):focus-visible'))
      if (!target.matches('[data-id]:focus-visible')) return
      const { agentIds, edge } = useSelection.getState()
      if (!edge && agentIds.length === 0) select(target)
      canvasView()?.reveal(target)
    },
    // A screen reader can put the focus on any node or edge.
    onKeyDown({ key, target }: KeyboardEvent) {
      if (key === 'Enter' || key === ' ') select(target)
    },
  }
}
