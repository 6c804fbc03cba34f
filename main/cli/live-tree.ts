import { formatCost } from '../../agents/domain/cost.ts'
import type { JournalEvent } from '../../agents/domain/events.ts'
import { reduceRun } from '../../agents/domain/run-reducer.ts'
import type { RunView, TaskView } from '../../agents/domain/run-view.ts'
import type { TaskState } from '../../agents/domain/task-state.ts'
import type { Workbench } from '../../agents/workbench.ts'
import { oneLine, tell } from './terminal.ts'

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

function treeOf(run: RunView, taskId = run.rootTaskId): string[] {
  const task = run.tasks[taskId]
  return task ? [lineOf(run, task), ...task.children.flatMap((child) => treeOf(run, child))] : []
}

/**
 * Shows the delegation tree on standard error until the run settles: redrawn in place on a terminal, and elsewhere
 * as one line for each change of state.
 */
export async function followRun({ runs, journal }: Workbench, runId: string): Promise<RunView> {
  const out = process.stderr
  let run = runs.view(runId)
  let pending: JournalEvent[] = []
  let drawnLines = 0
  const shown = new Map<string, TaskState>()

  const draw = (last: boolean) => {
    run = reduceRun(run, pending)
    pending = []
    if (!out.isTTY) {
      const changed = Object.values(run.tasks).filter((task) => shown.get(task.id) !== task.state)
      for (const task of changed) shown.set(task.id, task.state)
      if (changed.length > 0) tell(changed.map((task) => lineOf(run, task)).join('\n'))
      return
    }
    // Lines that have scrolled off the screen cannot be drawn over.
    const lines = treeOf(run).slice(last ? 0 : 2 - (out.rows || 24))
    out.moveCursor(0, -drawnLines)
    out.clearScreenDown()
    tell(lines.map((line) => line.slice(0, (out.columns || 80) - 1)).join('\n'))
    drawnLines = lines.length
  }

  const unsubscribe = journal.subscribe(runId, (event) => pending.push(event))
  const timer = setInterval(() => pending.length > 0 && draw(false), REDRAW_MS)
  try {
    draw(false)
    run = await runs.settled(runId)
    draw(true)
    return run
  } finally {
    clearInterval(timer)
    unsubscribe()
  }
}
