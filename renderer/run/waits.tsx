import { CheckCheck } from 'lucide-react'
import type { waitingTasks } from '../../agents/domain/run-view.ts'
import { Button } from '../ui/button.tsx'
import { ApprovalCard } from './approval-card.tsx'
import { FundsCard } from './funds-card.tsx'
import { KeyCard } from './key-card.tsx'
import { Notice } from './notice.tsx'
import { QuestionCard } from './question-card.tsx'
import { useAction } from './use-action.ts'
import { ignoreRepeatClick } from './wait-card.tsx'
import { approveAll, waitKey } from './wait-store.ts'
import styles from './waits.module.css'
import { countOf, formatCount } from './wording.ts'

type WaitingTask = ReturnType<typeof waitingTasks>[number]

const CARDS_SHOWN = 25

/** Tasks that lack the same key or the same money share one card, which asks for enough for them all. */
function cardsOf(waiting: WaitingTask[]): Map<string, WaitingTask> {
  const cards = new Map<string, WaitingTask>()
  for (const task of waiting) {
    if (task.wait.kind !== 'funds') {
      cards.set(task.wait.kind === 'credential' ? task.wait.origin : waitKey(task), task)
      continue
    }
    const { shortfall } = task.wait
    const key = shortfall.scope === 'wallet' ? `wallet:${shortfall.agent}` : shortfall.scope
    const before = cards.get(key)?.wait
    const neededNano = shortfall.neededNano + (before?.kind === 'funds' ? before.shortfall.neededNano : 0)
    cards.set(key, { ...task, wait: { ...task.wait, shortfall: { ...shortfall, neededNano } } })
  }
  return cards
}

export function Waits({ runId, waiting }: { runId: string; waiting: WaitingTask[] }) {
  const { act, busy, failure } = useAction()
  const approvals = waiting.filter((task) => task.wait.kind === 'approval')
  const cards = [...cardsOf(waiting)]
  return (
    <section className={styles.waits} aria-label="Waiting for you" onClickCapture={ignoreRepeatClick}>
      {approvals.length > 1 && (
        <div className={styles.all}>
          {countOf(approvals.length, 'output')} to approve
          <Button size="small" icon={CheckCheck} disabled={busy} onClick={() => act(() => approveAll(approvals))}>
            Approve all
          </Button>
        </div>
      )}
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {cards.slice(0, CARDS_SHOWN).map(([key, task]) => {
        const { wait } = task
        if (wait.kind === 'approval') return <ApprovalCard key={key} task={task} output={wait.output} />
        if (wait.kind === 'credential')
          return <KeyCard key={key} runId={runId} task={task} question={wait.question} origin={wait.origin} />
        if (wait.kind === 'question') return <QuestionCard key={key} task={task} question={wait.question} />
        return <FundsCard key={key} runId={runId} task={task} question={wait.question} shortfall={wait.shortfall} />
      })}
      {cards.length > CARDS_SHOWN && (
        <p className={styles.all}>{formatCount(cards.length - CARDS_SHOWN)} more follow as you answer these.</p>
      )}
    </section>
  )
}
