import type { RunView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { hasOutput, Output, OutputActions } from '../files/output.tsx'
import { useReplaying } from '../replay/replay-store.ts'
import { AgentName } from './agent-names.ts'
import styles from './run-panel.module.css'
import { countOf } from './wording.ts'

/** A wide fan-out's whole answer takes seconds to lay out, which would stall the scrubber. */
const REPLAYED_ARTIFACTS = 100

/** The root task's output. Until there is some, or while a delegate is speaking, the words of whoever is at work. */
export function Answer({ run }: { run: RunView }) {
  const root = run.tasks[run.rootTaskId]
  const speaker = run.tasks[run.speakingTaskId ?? '']
  const replaying = useReplaying()
  if (!root) return null
  const answer = hasOutput(root)
  // Words that await approval are on their card.
  const overheard = speaker && run.state === 'working' && !speaker.wait && (!answer || speaker.state === 'working')
  const task = overheard ? speaker : root
  const draft = overheard ? task.draft : ''
  if (!hasOutput(task) && !draft) return null
  const streaming = run.state === 'working' && task.state === 'working'
  const unfinished = hasEnded(run.state) && run.state !== 'completed'
  const leftOut = replaying ? task.artifacts.length - REPLAYED_ARTIFACTS : 0
  const artifacts = leftOut > 0 ? task.artifacts.slice(0, REPLAYED_ARTIFACTS) : task.artifacts
  return (
    <section className={styles.answer} aria-label="Answer" aria-busy={streaming}>
      <header className={styles.byline}>
        <span>
          <AgentName id={task.agent} />
          {streaming && ', streaming'}
          {unfinished && ', unfinished'}
        </span>
        <OutputActions what="the answer" artifacts={task.artifacts} draft={draft} />
      </header>
      <Output key={task.id} artifacts={artifacts} draft={draft} streaming={streaming} />
      {leftOut > 0 && (
        <p className={styles.byline}>And {countOf(leftOut, 'more part')}. Copy or save the answer to read them.</p>
      )}
    </section>
  )
}
