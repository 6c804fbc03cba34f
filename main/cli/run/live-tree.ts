import { formatCost } from '../../../agents/domain/cost.ts'
import type { JournalEvent } from '../../../agents/domain/events.ts'
import { EMPTY_RUN, reduceRun } from '../../../agents/domain/run-reducer.ts'
import type { RunView, TaskView } from '../../../agents/domain/run-view.ts'
import type { TaskState } from '../../../agents/domain/task-state.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { oneLine, tell } from '../terminal.ts'

const REDRAW_MS = 80
const MARKS: Record<TaskState, string> = {
  submitted: '○',
  working: '●',
  'input-required': '?',
  'auth-required': '?',
  completed: '✓',
  failed: '✗',
  rejected: '✗',
  canceled: '–',
}

function lineOf(run: RunView, task: TaskView): string {
  let indent = ''
  for (let above = task.parentId; above; above = run.tasks[above]?.parentId ?? null) indent += '  '
  const inAll = task.total.calls > task.own.calls && `${formatCost(task.total)} in all`
  const cost = [task.own.calls > 0 && `${formatCost(task.own)}${inAll ? ' own' : ''}`, inAll].filter(Boolean).join(', ')
  return `${indent}${MARKS[task.state]} ${task.agent}  ${task.reused ? `${task.state}, reused` : task.state}${cost && `  ${cost}`}  "${oneLine(task.request, 48)}"`
}

/** The last `count` tasks of the tree as it is drawn. It is walked from its end, so the rest cost nothing. */
function lastOfTree(run: RunView, count: number): TaskView[] {
  const found: TaskView[] = []
  const visit = (task: TaskView | undefined) => {
    if (!task) return
    const { children } = task
    for (let at = children.length - 1; at >= 0 && found.length < count; at--) visit(run.tasks[children[at] ?? ''])
    if (found.length < count) found.push(task)
  }
  visit(run.tasks[run.rootTaskId])
  return found.reverse()
}

/**
 * Shows the delegation tree on standard error until the run settles: redrawn in place on a terminal, and elsewhere
 * as one line for each change of state.
 */
export async function followRun({ runs, journal }: Workbench, runId: string): Promise<RunView> {
  const out = process.stderr
  let run = EMPTY_RUN
  let pending: JournalEvent[] = []
  let drawnLines = 0
  const shown = new Map<string, TaskState>()

  const draw = (last: boolean) => {
    run = reduceRun(run, pending)
    const events = pending
    pending = []
    if (!out.isTTY) {
      const touched = shown.size === 0 || last ? Object.keys(run.tasks) : new Set(events.map(({ taskId }) => taskId))
      const changed = [...touched]
        .flatMap((id) => run.tasks[id] ?? [])
        .filter(({ id, state }) => shown.get(id) !== state)
      for (const task of changed) shown.set(task.id, task.state)
      if (changed.length > 0) tell(changed.map((task) => lineOf(run, task)).join('\n'))
      return
    }
    // Lines that have scrolled off the screen cannot be drawn over.
    const lines = lastOfTree(run, last ? Infinity : Math.max(1, (out.rows || 24) - 2)).map((task) => lineOf(run, task))
    out.moveCursor(0, -drawnLines)
    out.clearScreenDown()
    tell(lines.map((line) => line.slice(0, (out.columns || 80) - 1)).join('\n'))
    drawnLines = lines.length
  }

  const unsubscribe = journal.subscribe(runId, (event) => pending.push(event))
  const timer = setInterval(() => pending.length > 0 && draw(false), REDRAW_MS)
  try {
    // Only now that it listens, so that no event falls between the two.
    run = runs.view(runId)
    draw(false)
    run = await runs.settled(runId, () => reduceRun(run, pending))
    draw(true)
    return run
  } finally {
    clearInterval(timer)
    unsubscribe()
  }
}
