import { CopyPlus, MousePointerClick, Trash2 } from 'lucide-react'
import { PastInspector } from '../replay/past-inspector.tsx'
import { useSelection } from '../shell/selection.ts'
import { agentOf } from '../team/agent-edits.ts'
import { duplicateSelection } from '../team/clipboard.ts'
import { deleteSelection } from '../team/commands.ts'
import { findEdge, keyOf } from '../team/edge-edits.ts'
import { isEditable, useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { AgentInspector } from './agent-inspector.tsx'
import { EdgeInspector } from './edge-inspector.tsx'
import styles from './inspector.module.css'

export function Inspector() {
  const editable = useTeam(isEditable)
  const past = useTeam((state) => state.past)
  const key = useSelection(({ edge, agentIds }) => (edge ? keyOf({ ...edge, via: 'then' }) : agentIds[0]))
  if (past) return <PastInspector team={past} />
  // A new key drops half-typed text and the scroll position. It ignores an edge's kind, so that a switch keeps the focus.
  return (
    <div key={key} className={styles.scroller}>
      <fieldset className={styles.inspector} disabled={!editable} aria-label="Inspector">
        <Selected />
      </fieldset>
    </div>
  )
}

function Selected() {
  const doc = useTeam((state) => state.doc)
  const { agentIds, edge } = useSelection()
  const ids = agentIds.filter((id) => agentOf(doc, id))
  const [id = ''] = ids
  const agent = agentOf(doc, id)
  const spelt = edge && findEdge(doc, edge)
  if (doc && edge && spelt) return <EdgeInspector doc={doc} edge={edge} spelt={spelt} />
  if (doc && agent && ids.length === 1) return <AgentInspector doc={doc} id={id} agent={agent} />
  if (ids.length > 1) {
    const actions = (
      <>
        <Button icon={CopyPlus} onClick={duplicateSelection}>
          Duplicate
        </Button>
        <Button icon={Trash2} variant="danger" onClick={deleteSelection}>
          Delete
        </Button>
      </>
    )
    return (
      <EmptyState title={`${ids.length} agents selected`} action={actions}>
        Drag to move them together. A copy keeps the edges among them.
      </EmptyState>
    )
  }
  return (
    <EmptyState icon={MousePointerClick} title="Select an agent or an edge">
      Click one on the canvas to edit it here. Hold Shift to select several agents.
    </EmptyState>
  )
}
