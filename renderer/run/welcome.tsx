import { CornerDownLeft, Crosshair, MessagesSquare } from 'lucide-react'
import { agentName, modelOf } from '../../agents/domain/team.ts'
import { openModelDialog, useSettings } from '../settings/settings-store.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { sendPrompt, useComposer } from './composer-store.ts'
import { Notice } from './notice.tsx'
import styles from './run-panel.module.css'

/** What the run panel shows before a conversation has begun. */
export function Welcome() {
  const doc = useTeam((state) => state.doc)
  const noDefault = useSettings(({ settings }) => settings?.defaultModel === null)
  const refused = useComposer(({ refusal }) => refusal !== undefined)
  const alone = useComposer((state) => state.alone)
  const agents = Object.values(doc?.agents ?? {})
  if (!doc || agents.length === 0) {
    return (
      <EmptyState icon={MessagesSquare} title="No one to ask yet">
        Drag an agent from the palette onto the canvas, then give it a prompt here.
      </EmptyState>
    )
  }
  if (alone !== undefined) {
    return (
      <EmptyState icon={Crosshair} title={`Try ${agentName(alone, doc.agents?.[alone])} alone`}>
        It keeps its model, skills and tools, but asks no other agent and passes its output to none.
      </EmptyState>
    )
  }
  const needsModel = noDefault && agents.some((agent) => !agent.url && modelOf(doc, agent) === 'default')
  const setUp = (
    <Button size="small" variant="primary" onClick={() => openModelDialog()}>
      Set up a model
    </Button>
  )
  return (
    <div className={styles.welcome}>
      <h2>{doc.name}</h2>
      <p>{doc.description ?? 'Give the team a prompt, and watch it share out the work.'}</p>
      {needsModel && !refused && (
        <Notice tone="warn" action={setUp}>
          This team needs a model: one on your own machine, or a service that you have a key for.
        </Notice>
      )}
      {[...new Set(doc.prompts)].map((prompt) => (
        <button key={prompt} type="button" className={styles.suggestion} onClick={() => sendPrompt(prompt)}>
          <span>{prompt}</span>
          <CornerDownLeft size={13} aria-hidden />
        </button>
      ))}
    </div>
  )
}
