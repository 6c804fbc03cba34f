import { Paperclip, Wrench } from 'lucide-react'
import { memo, useEffect, useState } from 'react'
import { formatClaims } from '../../agents/domain/cost.ts'
import type { TaskView } from '../../agents/domain/run-view.ts'
import { hasEnded, isPaused } from '../../agents/domain/task-state.ts'
import { ForkButton, RetryButton } from '../fork/fork-buttons.tsx'
import { ReusedMark } from '../fork/reused-mark.tsx'
import { CLAIM_NOTE, Cost } from '../ledger/amount.tsx'
import { useReplay } from '../replay/replay-store.ts'
import { selectTask, useSelection } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { formatDuration } from '../ui/duration.ts'
import { StateIcon } from '../ui/state.tsx'
import { useAgentName } from './agent-names.ts'
import { useRun } from './run-store.ts'
import { TaskDetail } from './task-detail.tsx'
import styles from './task-tree.module.css'
import { countOf, formatCount } from './wording.ts'

/** A wide fan-out must not push the waits and the answer out of reach. */
const FIRST_CHILDREN = 12
const MORE_CHILDREN = 100

export function TaskTree({ rootTaskId }: { rootTaskId: string }) {
  return (
    <ul className={styles.tree} aria-label="Delegation tree">
      <TaskBranch id={rootTaskId} />
    </ul>
  )
}

const TaskBranch = memo(function TaskBranch({ id }: { id: string }) {
  const task = useRun(({ run }) => run?.tasks[id])
  const name = useAgentName(task?.agent ?? '')
  const [open, setOpen] = useState(false)
  const [shown, setShown] = useState(FIRST_CHILDREN)
  if (!task) return null
  // A call that changes things also has its start on record, which is no second call.
  const tools = task.steps.filter(({ kind }) => kind === 'tool')
  const hidden = Math.max(0, task.children.length - shown) + Math.max(0, tools.length - shown)
  return (
    <li>
      <div className={styles.head}>
        <TaskRow task={task} open={open} onToggle={() => setOpen(!open)} />
        <ForkButton taskId={id} label={`Fork at ${name}`} className={styles.fork} />
      </div>
      {open ? <TaskDetail task={task} /> : <Reason task={task} />}
      {task.children.length + tools.length > 0 && (
        <ul className={styles.children}>
          {tools.slice(0, shown).map((step, index) => (
            <ToolStep key={index} step={step} />
          ))}
          {task.children.slice(0, shown).map((child) => (
            <TaskBranch key={child} id={child} />
          ))}
          {hidden > 0 && (
            <li>
              <Button variant="ghost" size="small" onClick={() => setShown(shown + MORE_CHILDREN)}>
                Show {hidden > MORE_CHILDREN && `${MORE_CHILDREN} of `}
                {formatCount(hidden)} more
              </Button>
            </li>
          )}
        </ul>
      )}
    </li>
  )
})

function ToolStep({ step: { label, detail, durationMs, reused } }: { step: TaskView['steps'][number] }) {
  const words = detail ? `${label} · ${detail}` : label
  return (
    <li className={styles.step} title={words}>
      <Wrench size={12} aria-hidden />
      <span className={styles.request}>{words}</span>
      {reused ? <ReusedMark /> : <span className={styles.time}>{formatDuration(durationMs)}</span>}
    </li>
  )
}

function TaskRow({ task, open, onToggle }: { task: TaskView; open: boolean; onToggle: () => void }) {
  const name = useAgentName(task.agent)
  const interrupted = useRun(({ run }) => run?.state === 'interrupted')
  const selected = useSelection(({ taskId, agentIds, edge }) => {
    if (edge) return edge.to === task.agent && edge.via === task.via && task.senders.includes(edge.from)
    return taskId ? taskId === task.id : agentIds.includes(task.agent)
  })
  const state = interrupted && !hasEnded(task.state) && !isPaused(task.state) ? 'interrupted' : task.state
  return (
    <button
      type="button"
      className={styles.row}
      aria-expanded={open}
      aria-current={selected || undefined}
      onClick={() => {
        onToggle()
        selectTask(task.id, task.agent)
      }}
    >
      <StateIcon state={state} />
      <span className={styles.name}>{name}</span>
      <span className={styles.request}>{task.parentId && task.request.slice(0, 200)}</span>
      {task.files && (
        <Paperclip
          size={12}
          className={styles.clip}
          role="img"
          aria-label={`with ${countOf(task.files.length, 'file')}`}
        />
      )}
      {task.total.calls > 0 && (
        <span className={styles.cost}>
          <Cost of={task.total} />
          {task.total.calls > task.own.calls && ' in all'}
        </span>
      )}
      {task.claims && (
        <span className={styles.cost} title={CLAIM_NOTE}>
          {formatClaims(task.claims)}
        </span>
      )}
      {task.reused ? (
        <ReusedMark />
      ) : (
        <span className={styles.time}>
          {task.endedAt !== undefined && formatDuration(task.endedAt - task.openedAt)}
          {state === 'working' && <Elapsed since={task.openedAt} />}
          {state === 'submitted' && 'queued'}
          {isPaused(state) && 'waits'}
        </span>
      )}
    </button>
  )
}

function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [])
  const seconds = useReplay(({ clock = now }) => Math.max(0, Math.floor((clock - since) / 1000)))
  return seconds < 60 ? `${seconds} s` : formatDuration(seconds * 1000)
}

/** The root's reason is the run's, and is told below the tree. */
function Reason({ task }: { task: TaskView }) {
  const failed = task.state === 'failed' || task.state === 'rejected'
  if (!failed || !task.parentId) return null
  return (
    <div className={styles.failure}>
      <p className={styles.reason}>{task.statusText}</p>
      <RetryButton task={task} />
    </div>
  )
}
