import { useState } from 'react'
import type { TaskView } from '../../agents/domain/run-view.ts'
import { api } from '../api.ts'
import { agentOf } from '../team/agent-edits.ts'
import { useTeam } from '../team/team-store.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import { LongWords } from './long-words.tsx'
import { useAction } from './use-action.ts'
import { WaitCard } from './wait-card.tsx'
import styles from './waits.module.css'

interface KeyCardProps {
  runId: string
  task: TaskView
  question: string
  origin: string
}

/** A model's key or a remote agent's token goes to the key store and never into an answer, because answers are journalled. */
export function KeyCard({ runId, task, question, origin }: KeyCardProps) {
  const [key, setKey] = useState('')
  const remote = useTeam(({ doc }) => agentOf(doc, task.agent)?.url !== undefined)
  const { act, busy, failure } = useAction()

  async function resume() {
    const model = { provider: 'openai-compatible', id: 'any', baseUrl: origin } as const
    const secret = key.trim()
    if (secret)
      await (remote
        ? api.directory.setToken({ url: origin, token: secret })
        : api.models.setKey({ model, key: secret }))
    setKey('')
    await api.runs.resume({ runId })
  }

  return (
    <WaitCard
      task={task}
      says={remote ? 'needs a token' : 'needs a key'}
      failure={failure}
      onSubmit={() => act(resume)}
    >
      <p className={styles.question}>
        <LongWords text={question} />
      </p>
      <Field label={`${remote ? 'Token' : 'Key'} for ${origin}`}>
        <div className={styles.inline}>
          <Input type="password" value={key} onChange={(event) => setKey(event.target.value)} />
          <Button type="submit" variant="primary" disabled={busy}>
            Resume
          </Button>
        </div>
      </Field>
    </WaitCard>
  )
}
