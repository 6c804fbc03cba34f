import { outputText, type RunView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { AgentName } from './agent-names.ts'
import { CopyButton } from './copy-button.tsx'
import { Prose } from './prose.tsx'
import styles from './run-panel.module.css'

/** The root task's output. Until there is some, or while a delegate is speaking, the words of whoever is at work. */
export function Answer({ run }: { run: RunView }) {
  const root = run.tasks[run.rootTaskId]
  const speaker = run.tasks[run.speakingTaskId ?? '']
  if (!root) return null
  const answer = outputText(root)
  // Words that await approval are on their card.
  const overheard = speaker && run.state === 'working' && !speaker.wait && (!answer || speaker.state === 'working')
  const task = overheard ? speaker : root
  const text = overheard ? outputText(task) || task.draft : answer
  if (!text) return null
  const streaming = run.state === 'working' && task.state === 'working'
  const unfinished = hasEnded(run.state) && run.state !== 'completed'
  return (
    <section className={styles.answer} aria-label="Answer" aria-busy={streaming}>
      <header className={styles.byline}>
        <span>
          <AgentName id={task.agent} />
          {streaming && ', streaming'}
          {unfinished && ', unfinished'}
        </span>
        <CopyButton label="Copy the answer" text={text} />
      </header>
      <Prose key={task.id} text={text} streaming={streaming} />
    </section>
  )
}
