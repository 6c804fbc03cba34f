import { Plus, X } from 'lucide-react'
import { agentName, edgeOf, type TeamDoc } from '../../agents/domain/team.ts'
import { type EdgeRef, selectEdge } from '../shell/selection.ts'
import { agentOf } from '../team/agent-edits.ts'
import { connect } from '../team/commands.ts'
import { edgeNote, edgeRefusal, listOf, removeEdge } from '../team/edge-edits.ts'
import { editTeam } from '../team/team-store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import styles from './inspector.module.css'
import { type AgentProps, Row, Section } from './section.tsx'

const KINDS = [
  { via: 'connection', title: 'May delegate to', add: 'Add a connection', none: 'Nobody: it does the work itself.' },
  { via: 'then', title: 'Then runs', add: 'Add a next stage', none: 'Nothing: its output goes straight back.' },
] as const

/** Also lists the edges to agents that do not exist, which the canvas cannot draw, so that they can be removed. */
export function EdgesSection({ doc, id: from, agent }: AgentProps) {
  const canAdd = Object.keys(doc.agents ?? {}).length > 1
  return KINDS.map(({ via, title, add, none }) => {
    const edges = new Map(listOf(doc, { via, from }).map((spelt) => [edgeOf(spelt).to, edgeOf(spelt)]))
    // A remote agent or a page chooses its own helpers.
    if ((agent.url || agent.page) && via === 'connection' && edges.size === 0) return null
    const menu = (
      <Menu
        trigger={
          <Button size="small" variant="ghost" icon={Plus} aria-label={add} disabled={!canAdd}>
            Add
          </Button>
        }
      >
        <Targets doc={doc} via={via} from={from} />
      </Menu>
    )
    return (
      <Section key={via} title={title} action={menu}>
        {edges.size === 0 && <p className={styles.note}>{none}</p>}
        {[...edges].map(([to, edge]) => {
          const name = agentName(to, agentOf(doc, to))
          return (
            <Row key={to} title={name} detail={edgeNote(edge)} onOpen={() => selectEdge({ via, from, to })}>
              <IconButton
                size="small"
                icon={X}
                label={`Remove the edge to ${name}`}
                onClick={() => editTeam((team) => removeEdge(team, { via, from, to }))}
              />
            </Row>
          )
        })}
      </Section>
    )
  })
}

function Targets({ doc, via, from }: { doc: TeamDoc } & Omit<EdgeRef, 'to'>) {
  const others = Object.entries(doc.agents ?? {}).filter(([to]) => to !== from)
  return others.map(([to, agent]) => {
    const refusal = edgeRefusal(doc, { via, from, to })
    return (
      <MenuItem
        key={to}
        hint={to}
        disabled={refusal !== undefined}
        title={refusal}
        onClick={() => connect({ via, from, to })}
      >
        {agentName(to, agent)}
      </MenuItem>
    )
  })
}
