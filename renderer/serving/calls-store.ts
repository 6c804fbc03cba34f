import { create } from 'zustand'
import type { Call } from '../../agents/domain/inbox.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { api } from '../api.ts'
import { onChanges } from '../run/changes.ts'
import { useComposer } from '../run/composer-store.ts'
import { type Following, followRun } from '../run/follow-run.ts'
import { coalesce, pause } from '../run/keep-listening.ts'
import { offerRun, useRun } from '../run/run-store.ts'
import { useSelection } from '../shell/selection.ts'
import { isSameValue } from '../team/fields.ts'

const ROUND_MS = 700
const CALLERS_SHOWN = 5

interface CallsState {
  /** The latest call of each caller that has called since the team was opened, or has a call open. */
  latest: Call[]
  open: Call[]
  /** One call that is followed envelope by envelope for the canvas, whichever run is on show. */
  live: RunView | null
}

export const useCalls = create<CallsState>(() => ({ latest: [], open: [], live: null }))

let watchedTeamId: string | null = null
let since = 0
let following: Following | undefined

const refresh = coalesce(async () => {
  const teamId = watchedTeamId
  if (teamId === null) return
  const { open, latest: ofEachCaller } = await api.inbox.calls({ teamId })
  if (teamId !== watchedTeamId) return
  const latest = ofEachCaller
    .filter((call) => call.startedAt >= since || open.some(({ caller }) => caller === call.caller))
    .slice(0, CALLERS_SHOWN)
  if (!isSameValue({ ...useCalls.getState(), live: null }, { latest, open, live: null }))
    useCalls.setState({ latest, open })
  if (latest[0]) feature(latest[0].runId)
  await pause(ROUND_MS)
})

function feature(runId: string): void {
  const stillWorking = useCalls
    .getState()
    .open.some((call) => call.runId === following?.runId && call.state === 'working')
  if (runId !== following?.runId && !stillWorking) {
    following?.stop.abort()
    following = followRun(runId, (live) => useCalls.setState({ live }))
  }
  if (following && !isUserBusy()) offerRun(following.runId)
}

function isUserBusy(): boolean {
  const { prompt, starting } = useComposer.getState()
  const { taskId, edge, bottomTab } = useSelection.getState()
  if (prompt !== '' || starting || taskId || edge) return true
  const inUse = ['[data-run-panel]:focus-within']
  // The ledger is worth watching as calls come and go; envelopes and answers are there to be read.
  if (useRun.getState().run) inUse.push(bottomTab === 'ledger' ? '[data-run-panel]:hover' : '[role="tabpanel"]:hover')
  return document.hasFocus() && document.querySelector(inUse.join()) !== null
}

function watchTeam(): void {
  const { teamId } = useRun.getState()
  if (teamId === watchedTeamId) return
  following?.stop.abort()
  following = undefined
  since = Date.now()
  watchedTeamId = teamId
  useCalls.setState(useCalls.getInitialState())
  refresh()
}

useRun.subscribe(watchTeam)
onChanges(refresh)
watchTeam()
