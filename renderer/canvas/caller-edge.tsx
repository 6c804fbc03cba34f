import type { EdgeProps } from '@xyflow/react'
import { memo } from 'react'
import { useReplaying } from '../replay/replay-store.ts'
import { keepRun, showRun, useRun } from '../run/run-store.ts'
import { useCalls } from '../serving/calls-store.ts'
import { clearSelection, showBottomTab } from '../shell/selection.ts'
import { EdgeLine } from './edge-line.tsx'
import type { FlowEdge } from './team-edge.tsx'

/** Carries the envelopes of the call on show, or else of the one that is followed in the background. */
export const CallerEdge = memo(function CallerEdge(props: EdgeProps<FlowEdge>) {
  const shown = useRun(({ run }) => run?.edges[props.id]?.state)
  const replaying = useReplaying()
  const other = useCalls(({ live }) => (shown || replaying ? undefined : live?.edges[props.id]))
  const state = shown ?? other?.state
  return <EdgeLine {...props} via="prompt" note="" aboveY={props.data?.aboveY} state={state} otherTraffic={other} />
})

export function showCallEnvelopes(edgeId: string): void {
  const run = [useRun.getState().run, useCalls.getState().live].find((run) => run?.edges[edgeId])
  if (!run) return
  clearSelection()
  if (run !== useRun.getState().run) showRun(run.runId)
  else keepRun()
  showBottomTab('wire')
}
