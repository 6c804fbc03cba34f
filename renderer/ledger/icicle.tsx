import { type CSSProperties, memo, useCallback, useState } from 'react'
import { formatCost, type Spend } from '../../agents/domain/cost.ts'
import type { RunView, TaskView } from '../../agents/domain/run-view.ts'
import { api } from '../api.ts'
import { useRun } from '../run/run-store.ts'
import { countOf } from '../run/wording.ts'
import { selectTask } from '../shell/selection.ts'
import { agentColor } from '../ui/agent-color.ts'
import styles from './charts.module.css'
import { drill } from './ledger-store.ts'
import { useNames } from './names.ts'
import { useQuery } from './use-query.ts'

/** Beyond these, the smallest of a task's delegates are drawn as one. */
const MOST_CHILDREN = 12

const loadRun = async ({ runId }: { runId?: string }) => (runId ? api.runs.get({ runId }) : undefined)
const tokensOf = (spend: Spend) => spend.inputTokens + spend.outputTokens

/** A run's tasks, each as wide as its cost with its delegates', and above them. A run that cost nothing shows tokens. */
export function Icicle({ runId }: { runId: string }) {
  const shown = useRun(({ run }) => (run?.runId === runId ? run : undefined))
  const other = useQuery(loadRun, { runId: shown ? undefined : runId }).data
  const [inSight, setInSight] = useState(true)
  const watch = useCallback((figure: HTMLElement) => {
    const observer = new IntersectionObserver((entries) => setInSight(entries.at(-1)?.isIntersecting ?? true))
    observer.observe(figure)
    return () => observer.disconnect()
  }, [])
  const run = shown ?? other
  const root = run?.tasks[run.rootTaskId]
  if (!run || !root || root.total.calls === 0) return null
  const paid = root.total.costNano > 0
  const title = `Where this run’s ${paid ? 'money' : 'tokens'} went`
  return (
    <figure ref={watch} className={styles.icicle} aria-label={title}>
      <figcaption>
        <span>{title}</span> <span>Each task lies above those that it sent. The gap below it is its own share.</span>
      </figcaption>
      <ul>
        <Slices run={run} task={root} paid={paid} resting={!inSight && run.state === 'working'} />
      </ul>
    </figure>
  )
}

/** Out of sight, it does not keep up with a run that works. */
const Slices = memo(
  function Slices({ run, task, paid }: { run: RunView; task: TaskView; paid: boolean; resting: boolean }) {
    return <Slice run={run} task={task} share={1} paid={paid} />
  },
  (_, { resting }) => resting,
)

function Slice({ run, task, share, paid }: { run: RunView; task: TaskView; share: number; paid: boolean }) {
  const name = useNames({ team: run.teamId })('agent', task.agent)
  const sizeOf = ({ total }: TaskView) => (paid ? total.costNano : tokensOf(total))
  const format = (spend: Spend) => (paid ? formatCost(spend) : countOf(tokensOf(spend), 'token'))
  const children = task.children
    .flatMap((id) => run.tasks[id] ?? [])
    .filter((child) => sizeOf(child) > 0 || child.total.basis === 'unknown')
    .sort((a, b) => sizeOf(b) - sizeOf(a))
  const rest = children.slice(MOST_CHILDREN)
  const whole = sizeOf(task) || 1
  const figures = children.length > 0 ? `${format(task.total)} in all, ${format(task.own)} own` : format(task.total)
  function reveal() {
    if (useRun.getState().run?.runId === run.runId) selectTask(task.id, task.agent)
    drill('agent', name, { agent: task.agent })
  }
  return (
    <li style={{ width: `${100 * share}%`, '--color': agentColor(task.agent) } as CSSProperties}>
      <button
        type="button"
        data-unsure={task.own.basis !== 'reported' || undefined}
        title={`${name}: ${figures}\n${task.request}`}
        onClick={reveal}
      >
        <strong>{name}</strong> {figures}
      </button>
      {children.length > 0 && (
        <ul>
          {children.slice(0, MOST_CHILDREN).map((child) => (
            <Slice key={child.id} run={run} task={child} share={sizeOf(child) / whole} paid={paid} />
          ))}
          {rest.length > 0 && (
            <li style={{ width: `${(100 * rest.reduce((sum, child) => sum + sizeOf(child), 0)) / whole}%` }}>
              <p>{countOf(rest.length, 'smaller task')}</p>
            </li>
          )}
        </ul>
      )}
    </li>
  )
}
