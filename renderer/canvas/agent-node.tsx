import { Handle, type NodeProps, Position } from '@xyflow/react'
import { ArrowRight, CircleAlert, ShieldCheck, TriangleAlert } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { agentName, entryOf } from '../../agents/domain/team.ts'
import { useLiveRun } from '../run/run-store.ts'
import { agentOf } from '../team/agent-edits.ts'
import { VIAS } from '../team/edge-edits.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { problemsOf, useShownDoc, useTeam } from '../team/team-store.ts'
import { takesTools } from '../tools/tool-commands.ts'
import { Avatar } from '../ui/avatar.tsx'
import { StateLabel } from '../ui/state.tsx'
import styles from './agent-node.module.css'
import { useToolDrag } from './drops.ts'
import handles from './handles.module.css'
import { KindLine } from './kind-line.tsx'
import { Money } from './node-money.tsx'
import { nodeMood, nodeStatus } from './node-status.ts'
import { NodeTint } from './tint.tsx'
import { useInSight, useIsFar } from './use-sight.ts'

// React Flow also passes the position, which changes on every frame of a drag and is nothing to the card.
export function AgentNode({ id, isConnectable, positionAbsoluteX, positionAbsoluteY }: NodeProps) {
  const inSight = useInSight(positionAbsoluteX + NODE_SIZE.width / 2, positionAbsoluteY + NODE_SIZE.height / 2)
  return <AgentCard id={id} connectable={isConnectable} inSight={inSight} />
}

interface CardProps {
  id: string
  connectable: boolean
  inSight: boolean
}

const AgentCard = memo(function AgentCard({ id, connectable, inSight }: CardProps) {
  const isLegible = !useIsFar() && inSight
  const agent = useShownDoc((doc) => agentOf(doc, id))
  const isEntry = useShownDoc((doc) => doc !== null && entryOf(doc) === id)
  const drop = useToolDrag(({ active, over }) =>
    active && takesTools(agent) ? (over === id ? 'over' : 'ready') : undefined,
  )
  if (!agent) return null
  const name = agentName(id, agent)
  return (
    <Frame id={id} drop={drop} inSight={inSight}>
      <NodeTint id={id} />
      <div className={styles.head}>
        <Avatar id={id} name={name} remote={agent.url !== undefined} />
        <div className={styles.titles}>
          <div className={styles.name} title={name}>
            {name}
          </div>
          {isLegible && <KindLine id={id} agent={agent} />}
        </div>
        {agent.approve && (
          <span
            className={styles.mark}
            role="img"
            aria-label="A person approves its output"
            title="A person approves its output"
          >
            <ShieldCheck size={14} />
          </span>
        )}
        <ProblemMark id={id} />
      </div>
      {isEntry && <span className={styles.entry}>Entry</span>}
      {isLegible && <Activity id={id} description={agent.description} />}
      {isLegible && <Money id={id} remote={agent.url !== undefined} />}
      {VIAS.map((via) => (
        <Handle
          key={via}
          id={via}
          type="target"
          position={Position.Left}
          className={handles.inlet}
          data-via={via}
          isConnectable={false}
        />
      ))}
      {VIAS.map((via) => (
        <Handle
          key={via}
          id={via}
          type="source"
          position={Position.Right}
          className={handles.outlet}
          data-via={via}
          isConnectable={connectable}
        >
          {via === 'then' && <ArrowRight size={9} strokeWidth={3.5} aria-hidden />}
          <span className={handles.label} aria-hidden>
            {via === 'then' ? 'Then' : 'Delegate'}
          </span>
        </Handle>
      ))}
    </Frame>
  )
})

/** The border, which tells of the agent's state at any zoom. */
function Frame({ id, drop, inSight, children }: { id: string; drop?: string; inSight: boolean; children: ReactNode }) {
  const mood = useLiveRun(({ run }) => nodeMood(run, id))
  return (
    <div className={styles.card} data-drop={drop} data-mood={mood} data-in-sight={inSight}>
      {children}
    </div>
  )
}

function useProblems(id: string) {
  return useTeam(
    useShallow((state) => {
      const problems = state.past ? [] : problemsOf(state, id)
      const gravest = problems.find(({ severity }) => severity === 'error') ?? problems[0]
      const text = problems.map(({ message, fix }) => `${message} ${fix}`).join('\n')
      return { text, gravest: gravest?.message, severity: gravest?.severity }
    }),
  )
}

function ProblemMark({ id }: { id: string }) {
  const { text, severity } = useProblems(id)
  if (!text) return null
  return (
    <span className={styles.mark} data-severity={severity} role="img" aria-label={text} title={text}>
      {severity === 'error' ? <CircleAlert size={15} /> : <TriangleAlert size={15} />}
    </span>
  )
}

function Activity({ id, description }: { id: string; description?: string }) {
  const { state, label, words, streaming, needsUser } = useLiveRun(useShallow(({ run }) => nodeStatus(run, id)))
  const { text, gravest, severity } = useProblems(id)
  if (gravest && state === 'idle') {
    return (
      <p className={styles.problem} data-severity={severity} title={text}>
        {gravest}
      </p>
    )
  }
  return (
    <div className={styles.activity} data-activity={needsUser ? 'needs-user' : state}>
      <StateLabel state={state}>{label}</StateLabel>
      <div className={styles.words} data-streaming={streaming}>
        <span>{state === 'idle' ? description : words.replace(/[#*`|]+|-{3,}|\b_+|_+\b/g, '')}</span>
      </div>
    </div>
  )
}
