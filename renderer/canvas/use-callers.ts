import type { Node } from '@xyflow/react'
import { useMemo } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { edgeKey, type RunView } from '../../agents/domain/run-view.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'
import { agentName, type TeamDoc } from '../../agents/domain/team.ts'
import { useReplaying } from '../replay/replay-store.ts'
import { useRun } from '../run/run-store.ts'
import { useCalls } from '../serving/calls-store.ts'
import { isOutside } from '../serving/owner-waits.ts'
import { agentOf } from '../team/agent-edits.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { shownPlaces } from '../team/shown-places.ts'
import type { FlowEdge } from './team-edge.tsx'

const SIZE = { width: 148, height: 50 }
const COLUMN_GAP = 72
const ROW_GAP = 14
const HEADROOM = 18
const FIXED = { selectable: false, focusable: false, draggable: false, connectable: false }

/** An agent's id has no space in it, so the pair can be one string, which a selector can compare. */
const linkOf = (agent: string, caller: string) => `${agent} ${caller}`

function linksIn(run: RunView | null): string[] {
  const root = run?.tasks[run.rootTaskId]
  return run && root && isOutside(run) ? [linkOf(root.agent, run.caller)] : []
}

/** Nodes and edges for outside callers, in a column to the left of the team. They are no part of its file. */
export function useCallerGraph(doc: TeamDoc): { nodes: Node[]; edges: FlowEdge[] } {
  const shown = useRun(useShallow(({ run }) => linksIn(run)))
  const replaying = useReplaying()
  const recent = useCalls(
    useShallow(({ latest, live }) =>
      replaying ? [] : [...latest.map(({ agent, caller }) => linkOf(agent, caller)), ...linksIn(live)].sort(),
    ),
  )
  return useMemo(() => {
    const places = shownPlaces(doc)
    const links = [...new Set([...shown, ...recent])].sort().flatMap((link) => {
      const [agent = ''] = link.split(' ')
      const place = places.get(agent)
      return place ? { agent, caller: link.slice(agent.length + 1), y: place[1] } : []
    })
    const leftX = Math.min(...[...places.values()].map(([left]) => left))
    const x = leftX - SIZE.width - COLUMN_GAP
    const aboveY = Math.min(...[...places.values()].map(([, top]) => top)) - HEADROOM
    let floor = -Infinity
    const nodes = [...new Map(links.map(({ caller, y }) => [caller, y]))]
      .sort(([, a], [, b]) => a - b)
      .map(([id, agentY]): Node => {
        const y = Math.max(floor, agentY + NODE_SIZE.height * 0.42 - SIZE.height / 2)
        floor = y + SIZE.height + ROW_GAP
        return { id, type: 'caller', data: {}, ...SIZE, measured: SIZE, position: { x, y }, ...FIXED }
      })
    const edges = links.map(({ agent, caller }): FlowEdge => {
      const ends = { source: caller, target: agent, targetHandle: 'connection' }
      const data = (places.get(agent)?.[0] ?? 0) > leftX + NODE_SIZE.width ? { aboveY } : {}
      const ariaLabel = `${callerNameOf(caller)} calls ${agentName(agent, agentOf(doc, agent))}`
      return {
        id: edgeKey('prompt', caller, agent),
        type: 'caller',
        data,
        ...ends,
        selectable: false,
        focusable: false,
        ariaLabel,
      }
    })
    return { nodes, edges }
  }, [doc, shown, recent])
}
