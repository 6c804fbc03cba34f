import { type ItemOf, waitKey } from '../../agents/domain/inbox.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { Button } from '../ui/button.tsx'
import { Textarea } from '../ui/field.tsx'
import { LongWords } from './long-words.tsx'
import { submitOnEnter } from './submit-on-enter.ts'
import { useAction } from './use-action.ts'
import { WaitCard } from './wait-card.tsx'
import { sendAnswer, setReply, useReplies } from './wait-store.ts'
import styles from './waits.module.css'

export function QuestionCard({ item }: { item: ItemOf<'question'> }) {
  const reply = useReplies((replies) => replies[waitKey(item)])
  const caller = callerNameOf(item.caller)
  const { act, failure } = useAction()
  const text = reply?.kind === 'text' ? reply.text : ''
  const send = () => text.trim() && act(() => sendAnswer(item, { kind: 'text', text }))
  return (
    <WaitCard item={item} failure={failure} onSubmit={send}>
      <p className={styles.question}>
        <LongWords text={item.wait.question} />
      </p>
      <div className={styles.inline}>
        <Textarea
          aria-label="Your answer"
          placeholder={caller === undefined ? 'Your answer' : 'Answer in the caller’s place'}
          value={text}
          disabled={reply?.kind === 'sent'}
          onChange={(event) => setReply(item, { kind: 'text', text: event.target.value })}
          onKeyDown={submitOnEnter}
        />
        <Button type="submit" variant="primary" disabled={!text.trim()}>
          Answer
        </Button>
      </div>
    </WaitCard>
  )
}
