import { memo, useState } from 'react'
import type { ArtifactView, RunView, TaskView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { hasOutput, Output, OutputActions } from '../files/output.tsx'
import { useReplaying } from '../replay/replay-store.ts'
import { AgentName } from './agent-names.ts'
import styles from './run-panel.module.css'
import { useLiveRun } from './run-store.ts'
import { countOf } from './wording.ts'

/** A wide fan-out's whole answer takes seconds to lay out, which would stall the scrubber. */
const REPLAYED_ARTIFACTS = 100

/** The answer of the run on show, word by word. */
export function LiveAnswer() {
  const run = useLiveRun((state) => state.run)
  return run && <Answer run={run} />
}

/** The root task's output. Until there is some, or while a delegate is speaking, the words of whoever is at work. */
export function Answer({ run }: { run: RunView }) {
  const speaker = useSpeaker(run)
  const root = run.tasks[run.rootTaskId]
  if (!root) return null
  const answer = hasOutput(root)
  // Words that await approval are on their card.
  const overheard = speaker && run.state === 'working' && !speaker.wait && (!answer || speaker.state === 'working')
  const task = overheard ? speaker : root
  const draft = overheard ? task.draft : ''
  if (!hasOutput(task) && !draft) return null
  const streaming = run.state === 'working' && task.state === 'working'
  const unfinished = hasEnded(run.state) && run.state !== 'completed'
  const { agent, artifacts } = task
  return <Words key={task.id} {...{ agent, artifacts, draft, streaming, unfinished }} />
}

/** Of several that speak at once, one is heard out, since turning to each in turn would be a flicker. */
function useSpeaker(run: RunView): TaskView | undefined {
  const [heardId, setHeardId] = useState('')
  const [heard, latest] = [run.tasks[heardId], run.tasks[run.speakingTaskId ?? '']]
  const hasHandedOver = heard?.children.some((id) => run.tasks[id]?.endedAt === undefined)
  if (heard?.state === 'working' && !hasHandedOver) return heard
  if (latest && latest.id !== heardId) setHeardId(latest.id)
  return latest
}

interface WordsProps {
  agent: string
  artifacts: ArtifactView[]
  draft: string
  streaming: boolean
  unfinished: boolean
}

const Words = memo(function Words({ agent, artifacts, draft, streaming, unfinished }: WordsProps) {
  const leftOut = useReplaying() ? artifacts.length - REPLAYED_ARTIFACTS : 0
  const shown = leftOut > 0 ? artifacts.slice(0, REPLAYED_ARTIFACTS) : artifacts
  return (
    <section className={styles.answer} aria-label="Answer" aria-busy={streaming}>
      <header className={styles.byline}>
        <span>
          <AgentName id={agent} />
          {streaming && ', streaming'}
          {unfinished && ', unfinished'}
        </span>
        <OutputActions what="the answer" artifacts={artifacts} draft={draft} />
      </header>
      <Output artifacts={shown} draft={draft} streaming={streaming} />
      {leftOut > 0 && (
        <p className={styles.byline}>And {countOf(leftOut, 'more part')}. Copy or save the answer to read them.</p>
      )}
    </section>
  )
})
