import { create } from 'zustand'
import type { JournalEvent } from '../../agents/domain/events.ts'
import { isImported } from '../../agents/domain/run-file.ts'
import { api } from '../api.ts'
import { borrowStage, showRun, useRun } from '../run/run-store.ts'
import { clearSelection, showRightTab } from '../shell/selection.ts'
import { showPastTeam, useTeam } from '../team/team-store.ts'
import { reducedMotion } from '../ui/reduced-motion.ts'
import { showError } from '../ui/toast.tsx'
import { Recording } from './recording.ts'

const PAGE = 5000
/** A window that was hidden draws no frames, and must not leap ahead when it is back. */
const LONGEST_FRAME_MS = 250

interface ReplayState {
  /** Null unless a run is being replayed. */
  recording: Recording | null
  /** The run whose events are being read. */
  loadingRunId: string | null
  playMs: number
  /** What the clock said at this moment of the run. */
  clock?: number
  playing: boolean
  speed: number
}

const NO_REPLAY = { recording: null, playMs: 0, clock: undefined, playing: false }

export const useReplay = create<ReplayState>(() => ({ ...NO_REPLAY, loadingRunId: null, speed: 1 }))

export const useImported = () => useRun(({ run }) => isImported(run))

/** An imported run counts from the moment that it is on show, so that nothing can ever be done to it. */
export function useReplaying(): boolean {
  const imported = useImported()
  return useReplay(({ recording }) => recording !== null) || imported
}

let loading: AbortController | undefined
let frame = 0
/** The last run on show that is this Switchboard's own. */
let ownRunId: string | null = null

/** Puts a run on the canvas as it happened, with the team as it was. Failures are shown, not thrown. */
export async function startReplay(runId: string, from: 'start' | 'end' = 'start'): Promise<void> {
  loading?.abort()
  loading = new AbortController()
  const { signal } = loading
  useReplay.setState({ loadingRunId: runId })
  try {
    const [team, events] = await Promise.all([api.runs.team({ runId }, { signal }), readEvents(runId, signal)])
    if (signal.aborted) return
    const recording = new Recording(events)
    borrowStage(runId).addEventListener('abort', () => {
      pause()
      useRun.setState({ run: isImported(recording.whole) ? null : recording.whole })
      useReplay.setState(NO_REPLAY)
      showPastTeam(null)
    })
    clearSelection()
    showPastTeam(team)
    useReplay.setState({ recording, loadingRunId: null })
    seek(from === 'start' ? 0 : recording.lengthMs)
    showRightTab('run')
    if (from === 'start' && !reducedMotion.matches) play()
  } catch (error) {
    if (signal.aborted) return
    useReplay.setState({ loadingRunId: null })
    showError(error)
  }
}

/** Back to the present: the same run as it stands, unless it is no run of the open team. */
export function leaveReplay(): void {
  loading?.abort()
  useReplay.setState({ loadingRunId: null })
  const { run, teamId } = useRun.getState()
  if (!useReplay.getState().recording && !isImported(run)) return
  if (run?.teamId === teamId) ownRunId = run.runId
  showRun(ownRunId)
}

export function seek(wantedMs: number): void {
  const { recording } = useReplay.getState()
  if (!recording) return
  const playMs = Math.min(Math.max(wantedMs, 0), recording.lengthMs)
  const run = recording.viewAt(playMs)
  useReplay.setState({ playMs, clock: recording.clockAt(playMs) })
  if (run !== useRun.getState().run) useRun.setState({ run })
}

export function step(marks: number): void {
  const { recording, playMs } = useReplay.getState()
  pause()
  if (recording) seek(recording.stepFrom(playMs, marks))
}

export function pause(): void {
  cancelAnimationFrame(frame)
  useReplay.setState({ playing: false })
}

export function togglePlay(): void {
  if (useReplay.getState().playing) pause()
  else play()
}

function play(): void {
  const { recording, playMs } = useReplay.getState()
  if (!recording) return
  if (playMs >= recording.lengthMs) seek(0)
  let before = performance.now()
  const advance = () => {
    const now = performance.now()
    const { playMs, speed } = useReplay.getState()
    const nextMs = playMs + Math.min(now - before, LONGEST_FRAME_MS) * speed
    before = now
    seek(nextMs)
    if (nextMs >= recording.lengthMs) pause()
    else frame = requestAnimationFrame(advance)
  }
  useReplay.setState({ playing: true })
  frame = requestAnimationFrame(advance)
}

async function readEvents(runId: string, signal: AbortSignal): Promise<JournalEvent[]> {
  const events: JournalEvent[] = []
  for (;;) {
    const page = await api.runs.events({ runId, afterSeq: events.at(-1)?.seq ?? 0, limit: PAGE }, { signal })
    events.push(...page)
    if (page.length < PAGE) return events
  }
}

useRun.subscribe(({ run, teamId }, before) => {
  if (teamId !== before.teamId) ownRunId = null
  const { recording, loadingRunId } = useReplay.getState()
  if (!run || run.runId === before.run?.runId || recording) return
  if (!isImported(run)) ownRunId = run.runId
  // However an imported run comes on show, it is shown as a replay, which has its team.
  else if (loadingRunId !== run.runId) void startReplay(run.runId, 'end')
})

useTeam.subscribe(({ file }, before) => file?.path !== before.file?.path && leaveReplay())
