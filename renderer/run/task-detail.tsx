import type { TaskView } from '../../agents/domain/run-view.ts'
import { FileChips } from '../files/file-chips.tsx'
import { hasOutput, Output, OutputActions } from '../files/output.tsx'
import { ForkButton, RetryButton } from '../fork/fork-buttons.tsx'
import { ReusedMark } from '../fork/reused-mark.tsx'
import { Cost } from '../ledger/amount.tsx'
import { selectTask, showBottomTab } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { formatDuration } from '../ui/duration.ts'
import { StateLabel } from '../ui/state.tsx'
import styles from './task-tree.module.css'
import { countOf } from './wording.ts'

export function TaskDetail({ task }: { task: TaskView }) {
  const output = hasOutput(task)
  function showEnvelopes() {
    selectTask(task.id, task.agent)
    showBottomTab('wire')
  }
  return (
    <div className={styles.detail}>
      <div className={styles.line}>
        <StateLabel state={task.state}>{task.reused ? 'Reused from the earlier run' : undefined}</StateLabel>
        <RetryButton task={task} />
        <Button variant="ghost" size="small" onClick={showEnvelopes}>
          Show envelopes
        </Button>
      </div>
      {task.statusText && <p className={styles.text}>{task.statusText}</p>}
      <p className={styles.label}>Request</p>
      <p className={styles.text}>{task.request}</p>
      <FileChips files={task.files} />
      {task.steps.length > 0 && <p className={styles.label}>Steps</p>}
      {task.steps.map((step, index) => (
        <div key={index} className={styles.line}>
          <span className={styles.text}>
            {index + 1}. {step.kind} · {step.label}
            {step.detail && ` · ${step.detail}`}
          </span>
          {step.reused ? <ReusedMark /> : <span className={styles.time}>{formatDuration(step.durationMs)}</span>}
          <ForkButton taskId={task.id} stepSeq={step.seq} label={`Fork at step ${index + 1}`} />
        </div>
      ))}
      {task.own.calls > 0 && (
        <p>
          <Cost of={task.own} /> for {countOf(task.own.calls, 'call')} of its own
          {task.children.length > 0 && (
            <>
              ; <Cost of={task.total} /> with everything under it
            </>
          )}
        </p>
      )}
      {task.answers.length > 0 && <p className={styles.label}>Answered</p>}
      {task.answers.map(({ question, answer }, index) => (
        <p key={index} className={styles.text}>
          {question} <strong>{answer}</strong>
        </p>
      ))}
      {(output || task.draft) && (
        <>
          <div className={styles.line}>
            <p className={styles.label}>{output ? 'Output' : 'Draft'}</p>
            <OutputActions what="the output" artifacts={task.artifacts} draft={task.draft} />
          </div>
          <Output artifacts={task.artifacts} draft={task.draft} streaming={task.state === 'working'} />
        </>
      )}
    </div>
  )
}
