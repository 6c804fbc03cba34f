import { create } from 'zustand'
import { CHANNELS, type Channel } from '../../agents/domain/channel.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'
import type { TeamDoc } from '../../agents/domain/team.ts'
import { api } from '../api.ts'
import { followRun } from '../run/follow-run.ts'
import { showRun } from '../run/run-store.ts'
import { type Failure, failureOf } from '../run/use-action.ts'
import type { EdgeRef } from '../shell/selection.ts'
import { hasChannel } from '../team/channels.ts'
import { edgesOf } from '../team/edge-edits.ts'
import { isSameValue } from '../team/fields.ts'
import { flushTeam, useTeam } from '../team/team-store.ts'
import { showError } from '../ui/toast.tsx'

/** The connection from `from` to `to`, or without `to` all its connections. `from` gets the prompt. */
export interface Subject {
  from: string
  to?: string
}

/** It outlasts its dialog, so that the user can look at one run and come back to the rest. */
interface Comparison {
  open: boolean
  subject?: Subject
  prompt: string
  runs: Partial<Record<Channel, RunView>>
  /** Set while more runs may start. Aborted, with the reason `STOP` if the current run is to end too. */
  series?: AbortController
  failure?: Failure
}

const STOP = 'stop'
const NONE: Comparison = { open: false, subject: undefined, prompt: '', runs: {}, failure: undefined }

export const useComparison = create<Comparison>(() => NONE)

export function comparedEdges(doc: TeamDoc | null, { from, to }: Subject): EdgeRef[] {
  if (!doc) return []
  return edgesOf(doc).filter((edge) => edge.from === from && (to ?? edge.to) === edge.to && hasChannel(doc, edge))
}

export function openComparison(subject: Subject): void {
  const { doc } = useTeam.getState()
  const last = useComparison.getState().subject
  const isSame = last && isSameValue(comparedEdges(doc, last), comparedEdges(doc, subject))
  if (!isSame) useComparison.setState({ ...NONE, subject })
  useComparison.setState({ open: true, failure: undefined })
}

function endSeries(reason?: string): void {
  useComparison.getState().series?.abort(reason)
  useComparison.setState({ series: undefined })
}

/** A run that has begun goes on in the Run panel. */
export function closeComparison(): void {
  endSeries()
  useComparison.setState({ open: false })
}

export function unendedRun({ runs }: Pick<Comparison, 'runs'>): RunView | undefined {
  return Object.values(runs).find(({ state }) => !hasEnded(state))
}

export function stopComparison(): void {
  const run = unendedRun(useComparison.getState())
  // A series stops its own run, which it may know of before any view has come.
  if (useComparison.getState().series) endSeries(STOP)
  else if (run) api.runs.stop({ runId: run.runId }).catch(showError)
}

/** Runs the prompt each way in turn, since runs at once would share tools and wallets and skew each other's time. */
export async function startComparison(): Promise<void> {
  const state = useComparison.getState()
  const { subject, prompt } = state
  const path = useTeam.getState().file?.path
  if (state.series || unendedRun(state) || !subject || !path || !prompt.trim()) return
  const series = new AbortController()
  // A copy tells this comparison from an earlier one of the same subject, whose last run may still report.
  const mine = { ...subject }
  useComparison.setState({ series, subject: mine, runs: {}, failure: undefined })
  const update = (change: (now: Comparison) => Partial<Comparison>) =>
    useComparison.setState((now) => (now.subject === mine ? change(now) : now))
  const { from, to } = subject
  const edge = to === undefined ? undefined : { from, to }
  try {
    await flushTeam()
    for (const channel of CHANNELS) {
      if (series.signal.aborted) break
      const { runId } = await api.runs.start({ path, prompt, agent: from, choice: { channel, edge } })
      if (useTeam.getState().file?.path === path) showRun(runId)
      const last = await seeThrough(runId, series.signal, (run) =>
        update(({ runs }) => ({ runs: { ...runs, [channel]: run } })),
      )
      // Whoever stopped it elsewhere wants no more spent.
      if (last.state === 'canceled') break
    }
  } catch (error) {
    update(() => ({ failure: failureOf(error) }))
  } finally {
    if (useComparison.getState().series === series) endSeries()
  }
}

function seeThrough(runId: string, signal: AbortSignal, onView: (run: RunView) => void): Promise<RunView> {
  const stopIfAsked = () => signal.reason === STOP && api.runs.stop({ runId }).catch(showError)
  stopIfAsked()
  signal.addEventListener('abort', stopIfAsked)
  return new Promise((resolve) =>
    followRun(runId, (run) => {
      onView(run)
      if (!hasEnded(run.state)) return
      signal.removeEventListener('abort', stopIfAsked)
      resolve(run)
    }),
  )
}

useTeam.subscribe(({ file }, before) => {
  if (file?.path === before.file?.path) return
  endSeries()
  useComparison.setState(NONE)
})
