import { useState } from 'react'
import { credentialLabel, type ItemOf } from '../../agents/domain/inbox.ts'
import { api } from '../api.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/field.tsx'
import { LongWords } from './long-words.tsx'
import { useAction } from './use-action.ts'
import { WaitCard } from './wait-card.tsx'
import styles from './waits.module.css'

/** A key or a token goes to the key store and never into an answer, because answers are journalled. */
export function KeyCard({ item }: { item: ItemOf<'credential'> }) {
  const { runId, taskId } = item
  const { question, origin } = item.wait
  const [key, setKey] = useState('')
  const { act, busy, failure } = useAction()

  async function resume() {
    if (key.trim()) await api.inbox.setKey({ taskId, origin, key })
    setKey('')
    await api.runs.resume({ runId })
  }

  return (
    <WaitCard item={item} failure={failure} onSubmit={() => act(resume)}>
      <p className={styles.question}>
        <LongWords text={question} />
      </p>
      <Field label={credentialLabel(item)}>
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
