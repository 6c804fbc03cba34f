import {
  Command as CommandIcon,
  Inbox,
  Keyboard,
  Maximize2,
  Network,
  PanelBottom,
  PanelRight,
  Scan,
  ZoomIn,
  ZoomOut,
} from 'lucide-react'
import { canvasView, focusCanvas } from '../canvas/canvas-view.ts'
import { showInbox } from '../inbox/inbox-button.tsx'
import { focusTab, toggleMaximized } from '../shell/panels.ts'
import { showDialog } from '../team/team-session.ts'
import type { Command } from './command.ts'
import { hasCanvas } from './conditions.ts'
import { pick } from './picker-store.ts'

const ZOOM_STEP = 1.2

export const PALETTE: Command = {
  id: 'palette',
  label: 'Find a command…',
  icon: CommandIcon,
  keys: ['Mod+K'],
  run: () => pick({ kind: 'anything' }),
}
export const SHORTCUTS: Command = {
  id: 'shortcuts',
  label: 'Keyboard shortcuts',
  icon: Keyboard,
  keys: ['Mod+/', 'F1'],
  run: () => showDialog('shortcuts'),
}
export const INBOX: Command = { id: 'inbox', label: 'Inbox', icon: Inbox, keys: ['Mod+I'], run: showInbox }

const PLACES = [
  { id: 'canvas', label: 'Go to the canvas', icon: Network, run: () => focusCanvas() },
  { id: 'run-tab', label: 'Go to Run', icon: PanelRight, run: () => focusTab('run') },
  { id: 'agent-tab', label: 'Go to Agent', icon: PanelRight, run: () => focusTab('agent') },
  { id: 'history-tab', label: 'Go to History', icon: PanelRight, run: () => focusTab('history') },
  { id: 'ledger-tab', label: 'Go to Ledger', icon: PanelBottom, run: () => focusTab('ledger') },
  { id: 'wire-tab', label: 'Go to Wire', icon: PanelBottom, run: () => focusTab('wire') },
  { id: 'timeline-tab', label: 'Go to Timeline', icon: PanelBottom, run: () => focusTab('timeline') },
]
export const GO_TO = PLACES.map(
  (place, index): Command => ({ ...place, keys: [`Mod+${index + 1}`], enabled: hasCanvas }),
)

export const MAXIMIZE: Command = {
  id: 'maximize',
  label: 'Maximise or restore the lower panel',
  icon: Maximize2,
  keys: ['Mod+J'],
  enabled: hasCanvas,
  run: toggleMaximized,
}

export const ZOOMS = [
  { id: 'fit', label: 'Fit the team in view', icon: Scan, keys: ['F'], run: () => canvasView()?.fit() },
  { id: 'zoom-in', label: 'Zoom in', icon: ZoomIn, keys: ['Plus', '='], run: () => canvasView()?.zoomBy(ZOOM_STEP) },
  { id: 'zoom-out', label: 'Zoom out', icon: ZoomOut, keys: ['-'], run: () => canvasView()?.zoomBy(1 / ZOOM_STEP) },
].map((zoom): Command => ({ ...zoom, scope: 'canvas', enabled: hasCanvas }))
