import type { MouseEvent, ReactNode } from 'react'
import type { TaskView } from '../../agents/domain/run-view.ts'
import { selectTask, useSelection } from '../shell/selection.ts'
import { useAgentName } from './agent-names.ts'
import { Notice } from './notice.tsx'
import type { Failure } from './use-action.ts'
import styles from './waits.module.css'

interface WaitCardProps {
  task: TaskView
  /** Follows the agent's name in the heading. */
  says: string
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

export function WaitCard({ task, says, failure, onSubmit, children }: WaitCardProps) {
  const title = `${useAgentName(task.agent)} ${says}`
  const selected = useSelection(({ taskId }) => taskId === task.id)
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
      <button type="button" className={styles.title} onClick={() => selectTask(task.id, task.agent)}>
        {title}
      </button>
      {children}
      {failure && <Notice tone="danger">{failure.message}</Notice>}
    </form>
  )
}
