import type { RunView } from '../../agents/domain/run-view.ts'
import type { RunState } from '../../agents/domain/task-state.ts'

/** The share of the width that one halt gets, and that all of them together may. */
const HALT_SHARE = 0.12
const HALTS_SHARE = 0.36
const MAX_TICKS = 6

export interface TimeScale {
  end: number
  /** Where a moment lies, from 0 to 1. */
  place(at: number): number
  halts: { from: number; to: number; state: RunState }[]
  /** In working time, which leaves the halts out. */
  ticks: { ms: number; place: number }[]
  workedMs: number
  haltedMs: number
}

/** A run's time axis. A halt gets a fixed width however long it was, so that a night's wait does not flatten the work. */
export function timeScale(run: Pick<RunView, 'startedAt' | 'endedAt' | 'halts'>, now: number): TimeScale {
  const end = run.endedAt ?? Math.max(now, run.startedAt, run.halts.at(-1)?.to ?? run.halts.at(-1)?.from ?? 0)
  const halts = run.halts.map(({ from, to = end, state }) => ({ from, to, state })).filter(({ from, to }) => to > from)
  const haltedMs = halts.reduce((sum, { from, to }) => sum + to - from, 0)
  const workedMs = end - run.startedAt - haltedMs
  const haltShare = Math.min(HALT_SHARE, HALTS_SHARE / halts.length)
  const sharePerMs = (1 - haltShare * halts.length) / Math.max(1, workedMs)

  function place(at: number): number {
    let ms = at - run.startedAt
    let share = 0
    for (const { from, to } of halts) {
      const passed = Math.min(Math.max(at, from), to) - from
      ms -= passed
      share += (haltShare * passed) / (to - from)
    }
    return Math.min(1, Math.max(0, share + ms * sharePerMs))
  }

  function momentAfter(ms: number): number {
    return halts.reduce((at, { from, to }) => (at > from ? at + to - from : at), run.startedAt + ms)
  }

  const stepMs = tickStep(workedMs)
  const ticks = Array.from({ length: Math.floor(workedMs / stepMs) + 1 }, (_, index) => index * stepMs)
  return { end, place, halts, workedMs, haltedMs, ticks: ticks.map((ms) => ({ ms, place: place(momentAfter(ms)) })) }
}

function tickStep(workedMs: number): number {
  const least = Math.max(1, workedMs / MAX_TICKS)
  const unit = least > 50_000 ? 60_000 : 1
  const power = unit * 10 ** Math.floor(Math.log10(Math.max(1, least / unit)))
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10)
}
