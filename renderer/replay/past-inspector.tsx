import { Fragment } from 'react'
import { agentName, edgeOf, modelOf, type TeamDoc } from '../../agents/domain/team.ts'
import { clip } from '../run/wording.ts'
import { type EdgeRef, useSelection } from '../shell/selection.ts'
import { agentOf } from '../team/agent-edits.ts'
import { type EdgeDoc, edgeNote, findEdge } from '../team/edge-edits.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import styles from './replay.module.css'

type Facts = Record<string, string | undefined>

/** Plain words in place of the inspector, whose sections would call the addresses and load the files that a team names. */
export function PastInspector({ team }: { team: TeamDoc }) {
  const { agentIds, edge } = useSelection()
  const facts = Object.entries(edge ? edgeFacts(team, edge) : agentFacts(team, agentIds[0] ?? ''))
  if (facts.length === 0) {
    return (
      <EmptyState title="The team as it was">Select an agent or an edge to see what it had in this run.</EmptyState>
    )
  }
  return (
    <dl className={styles.past} tabIndex={0}>
      {facts.map(
        ([label, text]) =>
          text && (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{clip(text)}</dd>
            </Fragment>
          ),
      )}
    </dl>
  )
}

function agentFacts(team: TeamDoc, id: string): Facts {
  const agent = agentOf(team, id)
  if (!agent) return {}
  const model = agent.url ? undefined : modelOf(team, agent)
  return {
    'Agent, as it was in this run': agentName(id, agent),
    Description: agent.description,
    Address: agent.url ?? agent.page,
    Model: typeof model === 'object' ? model.id : model,
    Instructions: agent.instructions,
    Tools: agent.tools?.join(', '),
    Skills: agent.skills?.map((skill) => skill.name ?? skill.id).join(', '),
    Approval: agent.approve ? 'A person approves its output' : undefined,
  }
}

function edgeFacts(team: TeamDoc, edge: EdgeRef): Facts {
  const spelt: EdgeDoc = edgeOf(findEdge(team, edge) ?? edge.to)
  const [from, to] = [edge.from, edge.to].map((id) => agentName(id, agentOf(team, id)))
  return {
    'Edge, as it was in this run': `${from} ${edge.via === 'then' ? 'then' : 'delegates to'} ${to}`,
    Note: edgeNote(spelt),
    Pause: spelt.pause ? 'A person reads each message before it is delivered' : undefined,
  }
}
