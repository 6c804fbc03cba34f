import type { JournalEvent } from '../../agents/domain/events.ts'
import { reduceRun } from '../../agents/domain/run-reducer.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { api } from '../api.ts'
import { keepListening } from './keep-listening.ts'

/** A hidden window has no frames. */
const WITHOUT_FRAME_MS = 100

export interface Following {
  runId: string
  stop: AbortController
}

/** Tells of each new view of a run, at most one a frame, until it has ended or `stop` is aborted. */
export function followRun(runId: string, onView: (run: RunView) => void): Following {
  const stop = new AbortController()
  let run: RunView | undefined
  let batches: JournalEvent[][] = []
  let due: { frame: number; timer: ReturnType<typeof setTimeout> } | undefined

  function tell(): void {
    if (due) cancelAnimationFrame(due.frame)
    clearTimeout(due?.timer)
    due = undefined
    if (run && batches.length > 0) run = reduceRun(run, batches.flat())
    batches = []
    if (run && !stop.signal.aborted) onView(run)
  }

  void keepListening(async () => {
    for await (const update of await api.runs.follow({ runId }, { signal: stop.signal })) {
      if ('snapshot' in update) {
        run = update.snapshot
        tell()
      } else {
        batches.push(update.events)
        due ??= { frame: requestAnimationFrame(tell), timer: setTimeout(tell, WITHOUT_FRAME_MS) }
      }
    }
    tell()
    if (run && hasEnded(run.state)) stop.abort()
  }, stop.signal)
  return { runId, stop }
}
