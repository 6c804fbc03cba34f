import { type RefObject, useEffect } from 'react'
import { clearSelection } from '../shell/selection.ts'
import { copySelection, cutSelection, deleteSelection, duplicateSelection, paste, selectAll } from '../team/commands.ts'
import { travel } from '../team/team-store.ts'

export const MOD = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl '

const ANYWHERE: Record<string, () => void> = {
  'mod+z': () => travel('undo'),
  'mod+shift+z': () => travel('redo'),
  'mod+y': () => travel('redo'),
}

const ON_CANVAS: Record<string, () => void> = {
  ...ANYWHERE,
  'mod+a': selectAll,
  'mod+c': copySelection,
  'mod+x': cutSelection,
  'mod+v': paste,
  'mod+d': duplicateSelection,
  delete: deleteSelection,
  backspace: deleteSelection,
  escape: clearSelection,
}

/** Fields, dialogs and menus keep their keys, and other panels their copy and select all. */
export function useShortcuts(canvas: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const { target } = event
      if (!(target instanceof Element) || event.altKey) return
      if (target.closest('input, textarea, [role=dialog], [role=menu], [role=listbox]')) return
      const onCanvas = canvas.current?.contains(target) || (target === document.body && !getSelection()?.toString())
      const keys = [(event.ctrlKey || event.metaKey) && 'mod', event.shiftKey && 'shift', event.key.toLowerCase()]
      const action = (onCanvas ? ON_CANVAS : ANYWHERE)[keys.filter(Boolean).join('+')]
      if (!action) return
      event.preventDefault()
      action()
    }
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [canvas])
}
