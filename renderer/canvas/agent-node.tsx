import { Handle, type NodeProps, Position } from '@xyflow/react'
import { ArrowRight, CircleAlert, ShieldCheck, TriangleAlert } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { type AgentDoc, agentName, entryOf, modelOf } from '../../agents/domain/team.ts'
import { shortAddress } from '../pages/page-agent.ts'
import { useKnownDialect } from '../remote/directory-store.ts'
import { dialectName, dialectOf } from '../remote/remote-agent.ts'
import { useReplaying } from '../replay/replay-store.ts'
import { useLiveRun } from '../run/run-store.ts'
import { useSettings } from '../settings/settings-store.ts'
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
          {isLegible && <KindLine agent={agent} />}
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

function KindLine({ agent }: { agent: AgentDoc }) {
  if (agent.url) return <RemoteLine agent={agent} url={agent.url} />
  if (!agent.page) return <ModelLine agent={agent} />
  return (
    <div className={styles.model} title={agent.page}>
      web page · {shortAddress(agent.page)}
    </div>
  )
}

function ModelLine({ agent }: { agent: AgentDoc }) {
  const replaying = useReplaying()
  const defaultId = useSettings(({ settings }) => settings?.defaultModel?.id)
  const model = useShownDoc((doc) => {
    const found = modelOf(doc ?? {}, agent)
    if (found === 'default') return replaying ? 'Default model' : (defaultId ?? 'No model set')
    return found === 'none' ? 'No model' : (found?.id ?? agent.model)
  })
  const counts = Object.entries({ tool: agent.tools?.length, skill: agent.skills?.length })
    .map(([noun, count]) => (count ? ` · ${count} ${noun}${count === 1 ? '' : 's'}` : ''))
    .join('')
  return (
    <div className={`${styles.model} ${styles.local}`} title={model + counts}>
      <span>{model}</span>
      <span className={styles.counts}>{counts}</span>
    </div>
  )
}

function RemoteLine({ agent, url }: { agent: AgentDoc; url: string }) {
  const known = useKnownDialect(url)
  const dialect = dialectOf(agent) ?? known
  return (
    <div className={styles.model} title={url}>
      remote · {dialect ? dialectName(dialect) : URL.parse(url)?.host}
    </div>
  )
}

function ProblemMark({ id }: { id: string }) {
  const { text, isError } = useTeam(
    useShallow((state) => {
      const problems = state.past ? [] : problemsOf(state, id)
      return {
        text: problems.map(({ message, fix }) => `${message} ${fix}`).join('\n'),
        isError: problems.some(({ severity }) => severity === 'error'),
      }
    }),
  )
  if (!text) return null
  return (
    <span
      className={styles.mark}
      data-severity={isError ? 'error' : 'warning'}
      role="img"
      aria-label={text}
      title={text}
    >
      {isError ? <CircleAlert size={15} /> : <TriangleAlert size={15} />}
    </span>
  )
}

function Activity({ id, description }: { id: string; description?: string }) {
  const { state, label, words, streaming, needsUser } = useLiveRun(useShallow(({ run }) => nodeStatus(run, id)))
  return (
    <div className={styles.activity} data-activity={needsUser ? 'needs-user' : state}>
      <StateLabel state={state}>{label}</StateLabel>
      <div className={styles.words} data-streaming={streaming}>
        <span>{state === 'idle' ? description : words.replace(/[#*`|]+|-{3,}/g, '')}</span>
      </div>
    </div>
  )
}
