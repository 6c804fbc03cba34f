import { Check, Pencil, X } from 'lucide-react'
import type { TaskView } from '../../agents/domain/run-view.ts'
import { Button } from '../ui/button.tsx'
import { Input, Textarea } from '../ui/field.tsx'
import { LongWords } from './long-words.tsx'
import { Prose } from './prose.tsx'
import { useAction } from './use-action.ts'
import { WaitCard } from './wait-card.tsx'
import { sendAnswer, setReply, useReplies, waitKey } from './wait-store.ts'
import styles from './waits.module.css'

/** Links, tables and fences have parts that Markdown does not show, and an approver must see every word. */
const CAN_HIDE_WORDS = /[[|]|```|~~~/

export function ApprovalCard({ task, output }: { task: TaskView; output: string }) {
  const reply = useReplies((replies) => replies[waitKey(task)])
  const { act, failure } = useAction()
  const begun = reply?.kind === 'approve' || reply?.kind === 'refuse' ? reply : undefined
  const send = () => act(() => sendAnswer(task, begun ?? { kind: 'approve' }))
  return (
    <WaitCard task={task} says="needs your approval" failure={failure} onSubmit={send}>
      {begun?.kind === 'approve' ? (
        <Textarea
          autoFocus
          aria-label="Edited output"
          value={begun.edit}
          onChange={(event) => setReply(task, { kind: 'approve', edit: event.target.value })}
        />
      ) : (
        <div className={styles.output}>
          {CAN_HIDE_WORDS.test(output) ? (
            <p className={styles.question}>
              <LongWords text={output} />
            </p>
          ) : (
            <Prose text={output} />
          )}
        </div>
      )}
      {begun?.kind === 'refuse' && (
        <Input
          autoFocus
          aria-label="Reason"
          placeholder="Why? (optional)"
          value={begun.reason ?? ''}
          onChange={(event) => setReply(task, { kind: 'refuse', reason: event.target.value || undefined })}
        />
      )}
      {begun ? (
        <div key="begun" className={styles.actions}>
          <Button type="submit" size="small" variant={begun.kind === 'approve' ? 'primary' : 'danger'}>
            {begun.kind === 'approve' ? 'Approve edit' : 'Refuse'}
          </Button>
          <Button size="small" variant="ghost" onClick={() => setReply(task, undefined)}>
            Cancel
          </Button>
        </div>
      ) : (
        <fieldset className={styles.actions} disabled={reply?.kind === 'sent'}>
          <Button type="submit" size="small" variant="primary" icon={Check}>
            Approve
          </Button>
          <Button size="small" icon={Pencil} onClick={() => setReply(task, { kind: 'approve', edit: output })}>
            Edit
          </Button>
          <Button size="small" icon={X} onClick={() => setReply(task, { kind: 'refuse' })}>
            Refuse…
          </Button>
        </fieldset>
      )}
    </WaitCard>
  )
}
