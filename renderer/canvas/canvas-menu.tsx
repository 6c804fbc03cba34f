import {
  ArrowLeftRight,
  BookmarkPlus,
  BoxSelect,
  ClipboardPaste,
  Columns3,
  Copy,
  CopyPlus,
  LogIn,
  Pause,
  Pencil,
  Play,
  Scissors,
  Trash2,
  Workflow,
  X,
} from 'lucide-react'
import { comparedEdges, openComparison, type Subject } from '../compare/compare-store.ts'
import { ForkItem } from '../fork/fork-buttons.tsx'
import { saveAgent } from '../palette/saved-agents.ts'
import { TEMPLATES } from '../palette/templates.ts'
import { leaveReplay } from '../replay/replay-store.ts'
import { tryAlone } from '../run/composer-store.ts'
import { type EdgeRef, useSelection } from '../shell/selection.ts'
import type { Point } from '../team/agent-edits.ts'
import {
  canPaste,
  copySelection,
  cutSelection,
  deleteSelection,
  duplicateSelection,
  inspectAgent,
  makeEntry,
  paste,
  selectAll,
  setPause,
  switchEdgeKind,
} from '../team/commands.ts'
import { pausesOn } from '../team/edge-edits.ts'
import { useTeam } from '../team/team-store.ts'
import { MenuItem, MenuSeparator } from '../ui/menu.tsx'
import { showError } from '../ui/toast.tsx'
import { MOD } from './use-shortcuts.ts'

function CompareItem({ subject }: { subject: Subject }) {
  const possible = useTeam(({ doc }) => comparedEdges(doc, subject).length > 0)
  return (
    possible && (
      <MenuItem icon={Columns3} onClick={() => openComparison(subject)}>
        Compare channels
      </MenuItem>
    )
  )
}

function PauseItem({ edge }: { edge: EdgeRef }) {
  const pauses = useTeam(({ doc }) => pausesOn(doc, edge))
  return (
    <MenuItem icon={pauses ? Play : Pause} onClick={() => setPause(edge, !pauses)}>
      {pauses ? 'Deliver without pausing' : 'Pause before delivering'}
    </MenuItem>
  )
}

/** Stands in for the canvas's menu while the team on it is one of the past. */
export function ReplayMenu() {
  const id = useSelection(({ agentIds }) => (agentIds.length === 1 ? agentIds[0] : undefined))
  return (
    <>
      {id !== undefined && <ForkItem agentId={id} />}
      <MenuItem icon={X} onClick={leaveReplay}>
        Leave replay
      </MenuItem>
    </>
  )
}

/** The context menu's items, for whatever is selected. `place` is where it was opened. */
export function CanvasMenu({ place, onTidy }: { place?: Point; onTidy: () => void }) {
  const { agentIds, edge } = useSelection()
  const [id] = agentIds
  const remove = (
    <MenuItem icon={Trash2} hint="Del" onClick={deleteSelection}>
      Delete
    </MenuItem>
  )
  if (edge) {
    return (
      <>
        <MenuItem icon={ArrowLeftRight} onClick={() => switchEdgeKind(edge)}>
          {edge.via === 'then' ? 'Change to “delegate”' : 'Change to “then”'}
        </MenuItem>
        <PauseItem edge={edge} />
        {edge.via === 'connection' && <CompareItem subject={{ from: edge.from, to: edge.to }} />}
        {remove}
      </>
    )
  }
  if (id !== undefined) {
    return (
      <>
        {agentIds.length === 1 && (
          <>
            <MenuItem icon={Pencil} onClick={() => inspectAgent(id)}>
              Edit
            </MenuItem>
            <MenuItem icon={LogIn} onClick={() => makeEntry(id)}>
              Make entry
            </MenuItem>
            <MenuItem icon={Play} onClick={() => tryAlone(id)}>
              Try this agent alone
            </MenuItem>
            <ForkItem agentId={id} />
            <CompareItem subject={{ from: id }} />
            <MenuItem icon={BookmarkPlus} onClick={() => saveAgent(id).catch(showError)}>
              Save to palette
            </MenuItem>
            <MenuSeparator />
          </>
        )}
        <MenuItem icon={Scissors} hint={`${MOD}X`} onClick={cutSelection}>
          Cut
        </MenuItem>
        <MenuItem icon={Copy} hint={`${MOD}C`} onClick={copySelection}>
          Copy
        </MenuItem>
        <MenuItem icon={CopyPlus} hint={`${MOD}D`} onClick={duplicateSelection}>
          Duplicate
        </MenuItem>
        <MenuSeparator />
        {remove}
      </>
    )
  }
  return (
    <>
      {TEMPLATES.map((template) => (
        <MenuItem key={template.key} icon={template.icon} onClick={() => template.add(place)}>
          Add {template.label.replace(/^./, (first) => first.toLowerCase())}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={ClipboardPaste} hint={`${MOD}V`} disabled={!canPaste()} onClick={() => paste(place)}>
        Paste
      </MenuItem>
      <MenuItem icon={BoxSelect} hint={`${MOD}A`} onClick={selectAll}>
        Select all
      </MenuItem>
      <MenuItem icon={Workflow} onClick={onTidy}>
        Tidy
      </MenuItem>
    </>
  )
}
