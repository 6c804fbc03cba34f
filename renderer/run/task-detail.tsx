import { outputText, type TaskView } from '../../agents/domain/run-view.ts'
import { Cost } from '../ledger/amount.tsx'
import { selectTask, showBottomTab } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { formatDuration } from '../ui/duration.ts'
import { StateLabel } from '../ui/state.tsx'
import { Prose } from './prose.tsx'
import styles from './task-tree.module.css'
import { countOf } from './wording.ts'

export function TaskDetail({ task }: { task: TaskView }) {
  const output = outputText(task)
  function showEnvelopes() {
    selectTask(task.id, task.agent)
    showBottomTab('wire')
  }
  return (
    <div className={styles.detail}>
      <div className={styles.line}>
        <StateLabel state={task.state} />
        <Button variant="ghost" size="small" onClick={showEnvelopes}>
          Show envelopes
        </Button>
      </div>
      {task.statusText && <p className={styles.text}>{task.statusText}</p>}
      <p className={styles.label}>Request</p>
      <p className={styles.text}>{task.request}</p>
      {task.steps.length > 0 && <p className={styles.label}>Steps</p>}
      {task.steps.map((step, index) => (
        <div key={index} className={styles.line}>
          <span className={styles.request}>
            {step.kind} · {step.label}
          </span>
          <span className={styles.time}>{formatDuration(step.durationMs)}</span>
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
          <p className={styles.label}>{output ? 'Output' : 'Draft'}</p>
          <Prose text={output || task.draft} streaming={task.state === 'working'} />
        </>
      )}
    </div>
  )
}
