import { CheckCheck } from 'lucide-react'
import { type InboxItem, mergeShared, needs } from '../../agents/domain/inbox.ts'
import { Button } from '../ui/button.tsx'
import { ApprovalCard } from './approval-card.tsx'
import { FundsCard } from './funds-card.tsx'
import { KeyCard } from './key-card.tsx'
import { Notice } from './notice.tsx'
import { Interrupted } from './outcome.tsx'
import { QuestionCard } from './question-card.tsx'
import { useAction } from './use-action.ts'
import { ignoreRepeatClick } from './wait-card.tsx'
import { approveAll } from './wait-store.ts'
import styles from './waits.module.css'
import { countOf, formatCount } from './wording.ts'

const CARDS_SHOWN = 25

/** The cards for what one run waits for. */
export function Waits({ items }: { items: InboxItem[] }) {
  const { act, busy, failure } = useAction()
  // A tool call changes things outside the run, so each is judged by itself.
  const outputs = items.filter(({ wait }) => wait.kind === 'approval' && !wait.tool && !wait.held)
  const held = items.filter(({ wait }) => wait.kind === 'approval' && wait.held)
  const cards = [...mergeShared(items)]
  return (
    <div className={styles.waits} onClickCapture={ignoreRepeatClick}>
      {outputs.length > 1 && (
        <div className={styles.all}>
          {countOf(outputs.length, 'output')} to approve
          <Button size="small" icon={CheckCheck} disabled={busy} onClick={() => act(() => approveAll(outputs))}>
            Approve all
          </Button>
        </div>
      )}
      {held.length > 1 && (
        <div className={styles.all}>
          {countOf(held.length, 'message')} held
          <Button size="small" icon={CheckCheck} disabled={busy} onClick={() => act(() => approveAll(held))}>
            Deliver all
          </Button>
        </div>
      )}
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {cards.slice(0, CARDS_SHOWN).map(([key, item]) => (
        <Card key={key} item={item} />
      ))}
      {cards.length > CARDS_SHOWN && (
        <p className={styles.all}>{formatCount(cards.length - CARDS_SHOWN)} more follow as you answer these.</p>
      )}
    </div>
  )
}

function Card({ item }: { item: InboxItem }) {
  if (needs(item, 'approval')) return <ApprovalCard item={item} />
  if (needs(item, 'question')) return <QuestionCard item={item} />
  if (needs(item, 'credential')) return <KeyCard item={item} />
  if (needs(item, 'funds')) return <FundsCard item={item} />
  return <Interrupted runId={item.runId} />
}
