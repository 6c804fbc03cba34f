import type { Edge, EdgeProps } from '@xyflow/react'
import { memo } from 'react'
import { edgeOf } from '../../agents/domain/team.ts'
import { useLiveRun } from '../run/run-store.ts'
import type { EdgeRef } from '../shell/selection.ts'
import { CHANNEL_NAMES, channelOn } from '../team/channels.ts'
import { edgeNote, findEdge, pausesOn } from '../team/edge-edits.ts'
import { useShownDoc } from '../team/team-store.ts'
import { EdgeLine } from './edge-line.tsx'

/** A caller's edge has no `edge`, since it is no part of the team, and passes at `aboveY` if agents are in its way. */
export type FlowEdge = Edge<{ edge?: EdgeRef; aboveY?: number }>

export const TeamEdge = memo(function TeamEdge(props: EdgeProps<FlowEdge>) {
  const edge = props.data?.edge
  const spelt = useShownDoc((doc) => edge && findEdge(doc, edge))
  const channel = useShownDoc((doc) => (edge ? channelOn(doc, edge) : 'a2a'))
  const pauses = useShownDoc((doc) => edge && pausesOn(doc, edge))
  const state = useLiveRun(({ run }) => run?.edges[props.id]?.state)
  if (!edge || spelt === undefined) return null
  const note = edgeNote(edgeOf(spelt)) || (edge.via === 'then' ? 'then' : '')
  const tag = channel === 'a2a' ? undefined : CHANNEL_NAMES[channel]
  return <EdgeLine {...props} tag={tag} pauses={pauses} via={edge.via} note={note} state={state} />
})
