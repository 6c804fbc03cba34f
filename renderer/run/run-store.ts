import { create } from 'zustand'
import type { RunView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import { teamId } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { isOutside, ownerWaits } from '../serving/owner-waits.ts'
import { clearSelection, useSelection } from '../shell/selection.ts'
import { useTeam } from '../team/team-store.ts'
import { onChanges } from './changes.ts'
import { type Following, followRun } from './follow-run.ts'
import { coalesce } from './keep-listening.ts'

interface RunState {
  /** The id that the open team's runs and costs are filed under. */
  teamId: string | null
  /** The run on show. While a large one works, this trails `useLiveRun` by up to half a second. */
  run: RunView | null
}

export const useRun = create<RunState>(() => ({ teamId: null, run: null }))

/** The run on show as of this frame, for the few small things that show each envelope. */
export const useLiveRun = create<Pick<RunState, 'run'>>(() => ({ run: null }))
useRun.subscribe(({ run }, before) => {
  if (run !== before.run && run !== useLiveRun.getState().run) useLiveRun.setState({ run })
})

/** The panels take longer to draw the more tasks there are, so they are drawn less often. */
const PACE_MS_A_TASK = 2
const SLOWEST_PACE_MS = 500
/** How far back to look for the user's own latest run among callers'. */
const LOOK_BACK = 20

let following: Following | undefined
/** The run on show is an outside call that came by itself, and not one that the user asked to see. */
let uninvited = false
let newestRunId: string | undefined
/** Runs that are no news, so that one which the user has just put away does not come back. */
const seen = new Set<string>()

let pacing: ReturnType<typeof setTimeout> | undefined

function present(run: RunView): void {
  useLiveRun.setState({ run })
  const shown = useRun.getState().run
  if (pacing === undefined || shown?.runId !== run.runId || shown.state !== run.state) catchUp()
}

function catchUp(): void {
  clearTimeout(pacing)
  pacing = undefined
  const { run } = useLiveRun.getState()
  if (!run || run === useRun.getState().run) return
  const tasks = Object.values(run.agents).reduce((sum, agent) => sum + agent.tasks, 0)
  pacing = setTimeout(catchUp, Math.min(tasks * PACE_MS_A_TASK, SLOWEST_PACE_MS))
  useRun.setState({ run })
}

/** Puts a run on the canvas and in the panels, and keeps it live. Null clears them for a new conversation. */
export function showRun(runId: string | null): void {
  uninvited = false
  if (runId === following?.runId) return
  following?.stop.abort()
  following = undefined
  if (useSelection.getState().taskId) clearSelection()
  if (runId === null) {
    useRun.setState({ run: null })
    return
  }
  seen.add(runId)
  following = followRun(runId, present)
}

/** Stops following, so that a replay can set the views itself. The signal tells when the stage is wanted back. */
export function borrowStage(runId: string): AbortSignal {
  uninvited = false
  following?.stop.abort()
  seen.add(runId)
  // It follows no run, so no newer one takes its place, and showing the same run again ends it.
  following = { runId: '', stop: new AbortController() }
  return following.stop.signal
}

/** The user has turned to the run on show, so no later call may replace it. */
export function keepRun(): void {
  uninvited = false
}

/** Shows an outside call if the stage is empty, or holds only an earlier one that needs nothing more of the user. */
export function offerRun(runId: string): void {
  const { run } = useRun.getState()
  const spent = uninvited && run !== null && run.state !== 'working' && ownerWaits(run).length === 0
  if (seen.has(runId) || (following && !spent)) return
  showRun(runId)
  uninvited = true
}

/** A newer run of the user's takes the stage, unless the user is looking at an older one or at one that has yet to end. */
const showNewest = coalesce(async () => {
  const { teamId } = useRun.getState()
  if (teamId === null) return
  const newest = (await api.runs.list({ teamId, limit: LOOK_BACK })).find((run) => !isOutside(run))
  const { run, teamId: teamIdNow } = useRun.getState()
  if (!newest || teamId !== teamIdNow) return
  const over = run !== null && run.runId === following?.runId && (hasEnded(run.state) || run.state === 'interrupted')
  const free = !following || (uninvited && over) || (over && run.runId === newestRunId)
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
