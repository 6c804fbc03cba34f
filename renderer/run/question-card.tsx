import type { TaskView } from '../../agents/domain/run-view.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { Button } from '../ui/button.tsx'
import { Textarea } from '../ui/field.tsx'
import { LongWords } from './long-words.tsx'
import { useRun } from './run-store.ts'
import { submitOnEnter } from './submit-on-enter.ts'
import { useAction } from './use-action.ts'
import { WaitCard } from './wait-card.tsx'
import { sendAnswer, setReply, useReplies, waitKey } from './wait-store.ts'
import styles from './waits.module.css'

export function QuestionCard({ task, question }: { task: TaskView; question: string }) {
  const reply = useReplies((replies) => replies[waitKey(task)])
  const caller = useRun(({ run }) => callerNameOf(run?.caller ?? ''))
  const { act, failure } = useAction()
  const text = reply?.kind === 'text' ? reply.text : ''
  const send = () => text.trim() && act(() => sendAnswer(task, { kind: 'text', text }))
  return (
    <WaitCard task={task} says={caller === undefined ? 'asks' : `asks ${caller}`} failure={failure} onSubmit={send}>
      <p className={styles.question}>
        <LongWords text={question} />
      </p>
      <div className={styles.inline}>
        <Textarea
          aria-label="Your answer"
          placeholder={caller === undefined ? 'Your answer' : 'Answer in the caller’s place'}
          value={text}
          disabled={reply?.kind === 'sent'}
          onChange={(event) => setReply(task, { kind: 'text', text: event.target.value })}
          onKeyDown={submitOnEnter}
        />
        <Button type="submit" variant="primary" disabled={!text.trim()}>
          Answer
        </Button>
      </div>
    </WaitCard>
  )
}
