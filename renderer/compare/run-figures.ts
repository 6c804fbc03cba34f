import type { RunView } from '../../agents/domain/run-view.ts'

export function countSteps(run: RunView, ...kinds: string[]): number {
  return Object.values(run.tasks).reduce(
    (sum, { steps }) => sum + steps.filter(({ kind }) => kinds.includes(kind)).length,
    0,
  )
}

/** From its start to its end, or to its last sign of work, less the time in which all of it waited. */
export function workingMs({ startedAt, endedAt, activeAt, halts }: RunView): number {
  const end = endedAt ?? activeAt
  const haltedMs = halts.reduce((sum, { from, to = end }) => sum + Math.max(0, Math.min(to, end) - from), 0)
  return end - startedAt - haltedMs
}
