import {
  ArrowRight,
  BookmarkPlus,
  BoxSelect,
  ClipboardPaste,
  Copy,
  CopyPlus,
  LogIn,
  Pencil,
  Plus,
  Redo2,
  Scissors,
  Spline,
  TextCursor,
  Trash2,
  Undo2,
  Workflow,
} from 'lucide-react'
import { canvasView, focusCanvas } from '../canvas/canvas-view.ts'
import { saveAgent } from '../palette/saved-agents.ts'
import { focusInspector } from '../shell/panels.ts'
import { canPaste, copySelection, cutSelection, duplicateSelection, paste } from '../team/clipboard.ts'
import { deleteSelection, makeEntry, selectAll, tidy } from '../team/commands.ts'
import { showDialog } from '../team/team-session.ts'
import { travel, useTeam } from '../team/team-store.ts'
import type { Command } from './command.ts'
import { canEdit, forOneAgent, hasCanvas, hasSelection, selectedAgents } from './conditions.ts'
import { pick } from './picker-store.ts'

const canEditAgents = () => canEdit() && selectedAgents().length > 0

/** For an edit that adds or removes what has the focus. */
const thenFocus = (edit: () => void) => () => {
  edit()
  focusCanvas()
}

export const UNDO: Command = {
  id: 'undo',
  label: 'Undo',
  icon: Undo2,
  keys: ['Mod+Z'],
  scope: 'outside-fields',
  textRole: 'undo',
  enabled: () => canEdit() && useTeam.temporal.getState().pastStates.length > 0,
  run: () => travel('undo'),
}
export const REDO: Command = {
  id: 'redo',
  label: 'Redo',
  icon: Redo2,
  keys: ['Mod+Shift+Z', 'Mod+Y'],
  scope: 'outside-fields',
  textRole: 'redo',
  enabled: () => canEdit() && useTeam.temporal.getState().futureStates.length > 0,
  run: () => travel('redo'),
}

const onCanvas = (command: Command): Command => ({ ...command, scope: 'canvas' })

export const CUT = onCanvas({
  id: 'cut',
  label: 'Cut',
  icon: Scissors,
  keys: ['Mod+X'],
  textRole: 'cut',
  enabled: canEditAgents,
  run: thenFocus(cutSelection),
})
export const COPY = onCanvas({
  id: 'copy',
  label: 'Copy',
  icon: Copy,
  keys: ['Mod+C'],
  textRole: 'copy',
  enabled: () => selectedAgents().length > 0,
  run: copySelection,
})
export const PASTE = onCanvas({
  id: 'paste',
  label: 'Paste',
  icon: ClipboardPaste,
  keys: ['Mod+V'],
  textRole: 'paste',
  enabled: () => canEdit() && canPaste(),
  run: thenFocus(paste),
})
export const DUPLICATE = onCanvas({
  id: 'duplicate',
  label: 'Duplicate',
  icon: CopyPlus,
  keys: ['Mod+D'],
  enabled: canEditAgents,
  run: thenFocus(duplicateSelection),
})
export const DELETE = onCanvas({
  id: 'delete',
  label: 'Delete',
  icon: Trash2,
  keys: ['Delete', 'Backspace'],
  enabled: () => canEdit() && hasSelection(),
  run: thenFocus(deleteSelection),
})
export const SELECT_ALL = onCanvas({
  id: 'select-all',
  label: 'Select all',
  icon: BoxSelect,
  keys: ['Mod+A'],
  textRole: 'selectAll',
  enabled: hasCanvas,
  run: selectAll,
})
export const ADD = onCanvas({
  id: 'add',
  label: 'Add an agent or a tool…',
  icon: Plus,
  keys: ['A'],
  enabled: canEdit,
  run: () => pick({ kind: 'addition' }),
})
export const INSPECT = onCanvas({
  id: 'inspect',
  label: 'Edit in the inspector',
  icon: Pencil,
  keys: ['Enter'],
  enabled: hasSelection,
  run: focusInspector,
})
export const RENAME = onCanvas({
  id: 'rename',
  label: 'Rename…',
  icon: TextCursor,
  keys: ['F2'],
  ...forOneAgent(() => showDialog('rename')),
})
export const CONNECT = onCanvas({
  id: 'connect',
  label: 'Connect: may delegate to…',
  icon: Spline,
  keys: ['C'],
  ...forOneAgent((from) => pick({ kind: 'edge', via: 'connection', from })),
})
export const THEN = onCanvas({
  id: 'then',
  label: 'Connect: then runs…',
  icon: ArrowRight,
  keys: ['T'],
  ...forOneAgent((from) => pick({ kind: 'edge', via: 'then', from })),
})

export const MAKE_ENTRY: Command = { id: 'make-entry', label: 'Make entry', icon: LogIn, ...forOneAgent(makeEntry) }
export const SAVE_AGENT: Command = {
  id: 'save-agent',
  label: 'Save to palette',
  icon: BookmarkPlus,
  ...forOneAgent(saveAgent),
}
export const TIDY: Command = {
  id: 'tidy',
  label: 'Tidy',
  icon: Workflow,
  enabled: canEdit,
  run() {
    tidy()
    canvasView()?.fit()
  },
}
