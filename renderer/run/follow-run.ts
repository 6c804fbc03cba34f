import { reduceRun } from '../../agents/domain/run-reducer.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { api } from '../api.ts'
import { keepListening } from './keep-listening.ts'

export interface Following {
  runId: string
  stop: AbortController
}

/** Tells of each new view of a run, until it has ended or `stop` is aborted. */
export function followRun(runId: string, onView: (run: RunView) => void): Following {
  const stop = new AbortController()
  void keepListening(async () => {
    let run: RunView | undefined
    for await (const update of await api.runs.follow({ runId }, { signal: stop.signal })) {
      if (stop.signal.aborted) return
      run = 'snapshot' in update ? update.snapshot : run && reduceRun(run, update.events)
      if (run) onView(run)
    }
    if (run && hasEnded(run.state)) stop.abort()
  }, stop.signal)
  return { runId, stop }
}
