import { addSpend, type Claims, NO_SPEND, type Spend } from './cost.ts'
import type { RunView, Span, TaskView } from './run-view.ts'

/** What a task, an agent or a whole run did in one run. What a fork took over is in none of the figures. */
export interface WorkFigures {
  workMs: number
  spend: Spend
  /** Of a remote agent. */
  claims?: Claims
  reused: 'none' | 'part' | 'all'
}

export function countSteps(run: RunView, ...kinds: string[]): number {
  return Object.values(run.tasks).reduce(
    (sum, { steps }) => sum + steps.filter(({ kind }) => kinds.includes(kind)).length,
    0,
  )
}

/** From its start to its end, or to its last sign of work, less the time in which all of it waited. */
export function workingMs({ startedAt, endedAt, activeAt, halts }: RunView): number {
  return uncoveredMs(startedAt, endedAt ?? activeAt, halts)
}

/** A task's own time leaves out its waits, and the time in which tasks under it were open. */
export function taskFigures(run: RunView, task: TaskView): WorkFigures {
  if (task.reused) return { workMs: 0, spend: task.own, reused: 'all' }
  const below = task.children.flatMap((id) => run.tasks[id] ?? []).map((t) => ({ from: t.openedAt, to: t.endedAt }))
  return {
    workMs: uncoveredMs(task.openedAt, task.endedAt ?? run.activeAt, [...task.pauses, ...run.halts, ...below]),
    spend: task.own,
    claims: task.claims,
    reused: task.steps.some((step) => step.reused) ? 'part' : 'none',
  }
}

export function agentFigures(run: RunView): Map<string, WorkFigures> {
  const byAgent = Map.groupBy(Object.values(run.tasks), ({ agent }) => agent)
  return new Map(
    [...byAgent].map(([agent, tasks]) => {
      const sum = sumFigures(tasks.map((task) => taskFigures(run, task)))
      return [agent, { ...sum, claims: run.agents[agent]?.claims }]
    }),
  )
}

export function runFigures(run: RunView): WorkFigures {
  const { reused } = sumFigures([...agentFigures(run).values()])
  return { workMs: workingMs(run), spend: run.spend, reused }
}

function sumFigures(all: WorkFigures[]): WorkFigures {
  const each = (reused: WorkFigures['reused']) => all.every((figures) => figures.reused === reused)
  return {
    workMs: all.reduce((sum, { workMs }) => sum + workMs, 0),
    spend: all.map(({ spend }) => spend).reduce(addSpend, NO_SPEND),
    reused: each('none') ? 'none' : each('all') ? 'all' : 'part',
  }
}

function uncoveredMs(start: number, end: number, spans: Span[]): number {
  let [freeMs, reached] = [0, start]
  for (const { from, to = end } of spans.toSorted((a, b) => a.from - b.from)) {
    freeMs += Math.max(0, Math.min(from, end) - reached)
    reached = Math.max(reached, Math.min(from, end), to)
  }
  return freeMs + Math.max(0, end - reached)
}
