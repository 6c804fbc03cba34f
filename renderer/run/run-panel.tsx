import { History } from 'lucide-react'
import { useLayoutEffect } from 'react'
import { type RunView, waitingTasks } from '../../agents/domain/run-view.ts'
import { FileChips } from '../files/file-chips.tsx'
import { ForkHeading } from '../fork/fork-heading.tsx'
import { PastWaits } from '../replay/past-waits.tsx'
import { ReplayNote } from '../replay/replay-note.tsx'
import { startReplay, useReplaying } from '../replay/replay-store.ts'
import { CallHeading } from '../serving/call-heading.tsx'
import { Button } from '../ui/button.tsx'
import { LiveAnswer } from './answer.tsx'
import { Composer } from './composer.tsx'
import { EarlierTurns } from './earlier-turns.tsx'
import { LongWords } from './long-words.tsx'
import { Outcome, RunNotes } from './outcome.tsx'
import styles from './run-panel.module.css'
import { keepRun, useRun } from './run-store.ts'
import { RunWaits } from './run-waits.tsx'
import { TaskTree } from './task-tree.tsx'
import { useStickToBottom } from './use-stick-to-bottom.ts'
import { Welcome } from './welcome.tsx'
import { clip } from './wording.ts'

export function RunPanel() {
  const contextId = useRun(({ run }) => run?.contextId)
  const replaying = useReplaying()
  return (
    <>
      {!replaying && <CallHeading />}
      {contextId === undefined ? <Welcome /> : <Conversation key={contextId} />}
      {replaying ? <ReplayNote /> : <Composer />}
    </>
  )
}

function Conversation() {
  const run = useRun((state) => state.run)
  const replaying = useReplaying()
  const { scroller, content, stuck } = useStickToBottom()
  const waiting = run ? waitingTasks(run) : []
  const waits = waiting.length > 0
  const runId = run?.runId

  useLayoutEffect(() => {
    if (runId) stuck.current = true
  }, [runId, stuck])

  // A wait matters more than the words below it, so the view rests on it until all are answered.
  useLayoutEffect(() => {
    if (!waits || !runId) return
    if (stuck.current) {
      content.current?.querySelector('[data-prompt]')?.scrollIntoView({ block: 'start' })
      content.current?.querySelector('[data-wait]')?.scrollIntoView({ block: 'nearest' })
    }
    stuck.current = false
    return () => {
      stuck.current = true
    }
  }, [waits, runId, stuck, content])

  return (
    <div
      ref={scroller}
      className={styles.scroller}
      data-run-panel
      onPointerDownCapture={keepRun}
      onKeyDownCapture={keepRun}
      onWheelCapture={keepRun}
    >
      <div ref={content} className={styles.turn}>
        {run && !replaying && <EarlierTurns teamId={run.teamId} contextId={run.contextId} runId={run.runId} />}
        {run && <Turn key={run.runId} run={run} waiting={waiting} />}
      </div>
    </div>
  )
}

function ReplayButton({ runId }: { runId: string }) {
  return (
    <Button variant="ghost" size="small" icon={History} className={styles.replay} onClick={() => startReplay(runId)}>
      Replay this run
    </Button>
  )
}

function Turn({ run, waiting }: { run: RunView; waiting: ReturnType<typeof waitingTasks> }) {
  const replaying = useReplaying()
  return (
    <>
      {run.forkOf && <ForkHeading runId={run.runId} origin={run.forkOf} />}
      <p className={styles.prompt} data-prompt>
        <LongWords text={clip(run.prompt)} />
      </p>
      <FileChips files={run.tasks[run.rootTaskId]?.files} />
      <TaskTree rootTaskId={run.rootTaskId} />
      {waiting.length > 0 && (replaying ? <PastWaits waiting={waiting} /> : <RunWaits run={run} waiting={waiting} />)}
      <LiveAnswer />
      <RunNotes run={run} />
      <Outcome run={run} />
      {!replaying && run.state !== 'working' && <ReplayButton runId={run.runId} />}
    </>
  )
}
