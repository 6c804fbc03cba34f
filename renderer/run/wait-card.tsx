import type { MouseEvent, ReactNode } from 'react'
import { headlineOf, type InboxItem } from '../../agents/domain/inbox.ts'
import { selectTask, useSelection } from '../shell/selection.ts'
import { Notice } from './notice.tsx'
import { useRun } from './run-store.ts'
import type { Failure } from './use-action.ts'
import styles from './waits.module.css'

interface WaitCardProps {
  item: InboxItem
  failure?: Failure
  onSubmit: () => void
  children: ReactNode
}

/** An answered card leaves at once, so the second click of a double click would land on the next card's button. */
export function ignoreRepeatClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest('button'))) return
  event.preventDefault()
  event.stopPropagation()
}

export function WaitCard({ item, failure, onSubmit, children }: WaitCardProps) {
  const title = headlineOf(item)
  const onShow = useRun(({ run }) => run?.runId === item.runId)
  const selected = useSelection(({ taskId }) => taskId === item.taskId)
  return (
    <form
      className={styles.card}
      aria-label={title}
      data-wait
      data-selected={selected || undefined}
      onSubmit={(event) => {
        event.preventDefault()
        onSubmit()
      }}
    >
      {onShow ? (
        <button type="button" className={styles.title} onClick={() => selectTask(item.taskId, item.agent)}>
          {title}
        </button>
      ) : (
        <p className={styles.title}>{title}</p>
      )}
      {children}
      {failure && <Notice tone="danger">{failure.message}</Notice>}
    </form>
  )
}
