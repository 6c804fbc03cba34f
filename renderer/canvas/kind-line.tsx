import type { RunView } from '../../agents/domain/run-view.ts'
import { type AgentDoc, modelOf } from '../../agents/domain/team.ts'
import { shortAddress } from '../pages/page-agent.ts'
import { useKnownDialect } from '../remote/directory-store.ts'
import { dialectName, dialectOf } from '../remote/remote-agent.ts'
import { useReplaying } from '../replay/replay-store.ts'
import { useRun } from '../run/run-store.ts'
import { useSettings } from '../settings/settings-store.ts'
import { useShownDoc } from '../team/team-store.ts'
import styles from './agent-node.module.css'

const NO_MODEL_SET = 'No model set'

/** Under an agent's name: its model, or where it runs. */
export function KindLine({ id, agent }: { id: string; agent: AgentDoc }) {
  if (agent.url) return <RemoteLine agent={agent} url={agent.url} />
  if (!agent.page) return <ModelLine id={id} agent={agent} />
  return (
    <div className={styles.model} title={agent.page}>
      web page · {shortAddress(agent.page)}
    </div>
  )
}

/** The model that a fork gave this agent, once it has been used. The team file does not have it. */
function forkedModel(run: RunView | null, id: string): string | undefined {
  if (run?.forkOf?.agent !== id || !run.forkOf.changed.includes('model')) return undefined
  const steps = run.tasks[run.agents[id]?.latestTaskId ?? '']?.steps
  return steps?.findLast(({ kind, reused }) => kind === 'model' && !reused)?.label
}

function ModelLine({ id, agent }: { id: string; agent: AgentDoc }) {
  const forked = useRun(({ run }) => forkedModel(run, id))
  const replaying = useReplaying()
  const defaultId = useSettings(({ settings }) => settings?.defaultModel?.id)
  const model = useShownDoc((doc) => {
    if (forked) return `${forked} in this fork`
    const found = modelOf(doc ?? {}, agent)
    if (found === 'default') return replaying ? 'Default model' : (defaultId ?? NO_MODEL_SET)
    return found === 'none' ? 'No model' : (found?.id ?? agent.model)
  })
  const counts = Object.entries({ tool: agent.tools?.length, skill: agent.skills?.length })
    .map(([noun, count]) => (count ? ` · ${count} ${noun}${count === 1 ? '' : 's'}` : ''))
    .join('')
  return (
    <div className={`${styles.model} ${styles.local}`} title={model + counts}>
      <span data-lacking={model === NO_MODEL_SET && !agent.skills?.length}>{model}</span>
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
