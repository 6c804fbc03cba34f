import { ArrowLeftRight, ClipboardPaste, Columns3, Pause, Play } from 'lucide-react'
import { keysHint } from '../commands/command.ts'
import { CommandItem } from '../commands/command-item.tsx'
import * as edit from '../commands/edit-commands.ts'
import { LEAVE_REPLAY, TRY_ALONE } from '../commands/run-commands.ts'
import { comparedEdges, openComparison, type Subject } from '../compare/compare-store.ts'
import { ForkItem } from '../fork/fork-buttons.tsx'
import { TEMPLATES } from '../palette/templates.ts'
import { type EdgeRef, useSelection } from '../shell/selection.ts'
import type { Point } from '../team/agent-edits.ts'
import { canPaste, paste } from '../team/clipboard.ts'
import { setPause, switchEdgeKind } from '../team/commands.ts'
import { pausesOn } from '../team/edge-edits.ts'
import { useTeam } from '../team/team-store.ts'
import { MenuItem, MenuSeparator } from '../ui/menu.tsx'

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
      <CommandItem command={LEAVE_REPLAY} />
    </>
  )
}

/** The context menu's items, for whatever is selected. `place` is where it was opened. */
export function CanvasMenu({ place }: { place?: Point }) {
  const { agentIds, edge } = useSelection()
  const [id] = agentIds
  const remove = <CommandItem command={edit.DELETE} />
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
            <CommandItem command={edit.INSPECT} />
            <CommandItem command={edit.RENAME} />
            <CommandItem command={edit.CONNECT} />
            <CommandItem command={edit.THEN} />
            <CommandItem command={edit.MAKE_ENTRY} />
            <MenuSeparator />
            <CommandItem command={TRY_ALONE} />
            <ForkItem agentId={id} />
            <CompareItem subject={{ from: id }} />
            <CommandItem command={edit.SAVE_AGENT} />
            <MenuSeparator />
          </>
        )}
        <CommandItem command={edit.CUT} />
        <CommandItem command={edit.COPY} />
        <CommandItem command={edit.DUPLICATE} />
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
      <MenuItem icon={ClipboardPaste} hint={keysHint(edit.PASTE)} disabled={!canPaste()} onClick={() => paste(place)}>
        Paste
      </MenuItem>
      <CommandItem command={edit.SELECT_ALL} />
      <CommandItem command={edit.TIDY} />
    </>
  )
}
