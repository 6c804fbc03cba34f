import { create } from 'zustand'
import { reduceRun } from '../../agents/domain/run-reducer.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { teamId } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { clearSelection, useSelection } from '../shell/selection.ts'
import { useTeam } from '../team/team-store.ts'
import { onChanges } from './changes.ts'
import { coalesce, keepListening } from './keep-listening.ts'

interface RunState {
  /** The id that the open team's runs and costs are filed under. */
  teamId: string | null
  /** The run on show. */
  run: RunView | null
}

export const useRun = create<RunState>(() => ({ teamId: null, run: null }))

let following: { runId: string; stop: AbortController } | undefined
let newestRunId: string | undefined
/** Runs that are no news, so that one which the user has just put away does not come back. */
const seen = new Set<string>()

/** Puts a run on the canvas and in the panels, and keeps it live. Null clears them for a new conversation. */
export function showRun(runId: string | null): void {
  if (runId === following?.runId) return
  following?.stop.abort()
  following = undefined
  if (useSelection.getState().taskId) clearSelection()
  if (runId === null) {
    useRun.setState({ run: null })
    return
  }
  const stop = new AbortController()
  following = { runId, stop }
  seen.add(runId)
  void keepListening(() => follow(runId, stop), stop.signal)
}

async function follow(runId: string, stop: AbortController): Promise<void> {
  let run: RunView | undefined
  for await (const update of await api.runs.follow({ runId }, { signal: stop.signal })) {
    if (stop.signal.aborted) return
    run = 'snapshot' in update ? update.snapshot : run && reduceRun(run, update.events)
    if (run) useRun.setState({ run })
  }
  if (run && hasEnded(run.state)) stop.abort()
}

/** A newer run takes the stage, unless the user is looking at an older one or at one that has yet to end. */
const showNewest = coalesce(async () => {
  const { teamId } = useRun.getState()
  if (teamId === null) return
  const [newest] = await api.runs.list({ teamId, limit: 1 })
  const { run, teamId: teamIdNow } = useRun.getState()
  if (!newest || teamId !== teamIdNow) return
  const over = run !== null && run.runId === following?.runId && (hasEnded(run.state) || run.state === 'interrupted')
  const free = !following || (over && run.runId === newestRunId)
  if (free && !seen.has(newest.runId)) showRun(newest.runId)
  seen.add(newest.runId)
  newestRunId = newest.runId
})

function followTeam(): void {
  const { doc } = useTeam.getState()
  const id = doc ? teamId(doc) : null
  if (id === useRun.getState().teamId) return
  newestRunId = undefined
  seen.clear()
  showRun(null)
  useRun.setState({ teamId: id })
  showNewest()
}

useTeam.subscribe(followTeam)
onChanges(showNewest)
followTeam()
