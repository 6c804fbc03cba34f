import '@xyflow/react/dist/base.css'
import {
  Background,
  type NodeMouseHandler,
  type OnConnectEnd,
  type OnConnectStart,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  SelectionMode,
  useReactFlow,
} from '@xyflow/react'
import { FileWarning, MousePointerClick } from 'lucide-react'
import { type MouseEvent, useCallback, useRef, useState } from 'react'
import type { TeamDoc } from '../../agents/domain/team.ts'
import { useReplaying } from '../replay/replay-store.ts'
import {
  clearSelection,
  type EdgeRef,
  selectAgents,
  selectEdge,
  showRightTab,
  useSelection,
} from '../shell/selection.ts'
import type { Point } from '../team/agent-edits.ts'
import { connect } from '../team/commands.ts'
import { NODE_SIZE } from '../team/layout.ts'
import { isEditable, shownDoc, useTeam } from '../team/team-store.ts'
import { EmptyState } from '../ui/empty-state.tsx'
import { ContextMenu } from '../ui/menu.tsx'
import { AgentNode } from './agent-node.tsx'
import { CallerEdge, showCallEnvelopes } from './caller-edge.tsx'
import { CallerNode } from './caller-node.tsx'
import styles from './canvas.module.css'
import { CanvasControls } from './canvas-controls.tsx'
import { CanvasMenu, ReplayMenu } from './canvas-menu.tsx'
import { agentAt, dropHandlers } from './drops.ts'
import { EnvelopeDots } from './envelope-dots.tsx'
import { KeyHints } from './key-hints.tsx'
import { type FlowEdge, TeamEdge } from './team-edge.tsx'
import { FIT, MIN_ZOOM, useFraming } from './use-framing.ts'
import { useGraph } from './use-graph.ts'
import { useKeyboardFocus } from './use-keyboard-focus.ts'
import { useIsFar } from './use-sight.ts'

const NODE_TYPES = { agent: AgentNode, caller: CallerNode }
const EDGE_TYPES = { team: TeamEdge, caller: CallerEdge }
const MULTI_SELECT_KEYS = ['Shift', 'Control', 'Meta']
/** Puts the first agent that is added by a click where a manager belongs, clear of the corner. */
const EMPTY_VIEWPORT = { x: 56, y: 96, zoom: 1 }
const FEW_EDGES = 60
const PRO_OPTIONS = { hideAttribution: true }

export function Canvas() {
  const doc = useTeam(shownDoc)
  if (!doc) {
    return (
      <EmptyState icon={FileWarning} title="Nothing to draw yet">
        The team appears here once its file is mended.
      </EmptyState>
    )
  }
  return (
    <ReactFlowProvider>
      <Flow doc={doc} />
    </ReactFlowProvider>
  )
}

const viaOf = (handleId?: string | null): EdgeRef['via'] => (handleId === 'then' ? 'then' : 'connection')

const onNodeClick: NodeMouseHandler = (event, { type }) => {
  // In a replay the run stays in view, with the agent's tasks marked in it.
  if (type === 'agent' && !useTeam.getState().past && !event.shiftKey && !event.ctrlKey && !event.metaKey)
    showRightTab('agent')
}
const onNodeContextMenu: NodeMouseHandler = (_, { id, type }) => {
  if (type !== 'agent') clearSelection()
  else if (!useSelection.getState().agentIds.includes(id)) selectAgents([id])
}
const onEdgeClick = (_: MouseEvent, { id, data }: FlowEdge) =>
  data?.edge ? selectEdge(data.edge) : showCallEnvelopes(id)

function Flow({ doc }: { doc: TeamDoc }) {
  const flow = useReactFlow()
  const editable = useTeam(isEditable)
  const replaying = useReplaying()
  const graph = useGraph(doc)
  const agents = Object.keys(doc.agents ?? {}).length
  const isFar = useIsFar()
  const frame = useRef<HTMLElement>(null)
  const release = useFraming(graph.nodes, frame)
  const keyboard = useKeyboardFocus(frame, doc)
  const [menuPlace, setMenuPlace] = useState<Point>()
  const [drawing, setDrawing] = useState<EdgeRef['via']>()
  // On an empty canvas, React Flow would save its fit for the first agent, and pull it from where it was dropped.
  const [fitsAtFirst] = useState(graph.nodes.length > 0)

  const onConnectStart = useCallback<OnConnectStart>((_, { handleId }) => setDrawing(viaOf(handleId)), [])
  // The whole of a node takes the edge, not just a handle.
  const onConnectEnd = useCallback<OnConnectEnd>((event, { fromHandle }) => {
    setDrawing(undefined)
    const pointer = 'changedTouches' in event ? event.changedTouches[0] : event
    const to = pointer && agentAt(document.elementFromPoint(pointer.clientX, pointer.clientY))
    if (fromHandle && to) connect({ via: viaOf(fromHandle.id), from: fromHandle.nodeId, to })
  }, [])

  function placeAt({ clientX, clientY }: MouseEvent): Point {
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY })
    return [x - NODE_SIZE.width / 2, y - NODE_SIZE.height / 2]
  }

  const area = (
    <section
      ref={frame}
      className={styles.canvas}
      aria-label="Canvas"
      tabIndex={agents === 0 ? 0 : -1}
      data-canvas
      data-drawing={drawing}
      data-far={isFar}
      data-crowded={graph.edges.length > FEW_EDGES}
      data-stale={!editable && !replaying}
      onContextMenuCapture={(event) => setMenuPlace(placeAt(event))}
      {...keyboard}
      {...dropHandlers(placeAt)}
    >
      <ReactFlow
        {...graph}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        fitView={fitsAtFirst}
        defaultViewport={EMPTY_VIEWPORT}
        fitViewOptions={FIT}
        minZoom={MIN_ZOOM}
        nodesDraggable={editable}
        nodesConnectable={editable}
        elevateEdgesOnSelect={false}
        connectOnClick={false}
        zoomOnDoubleClick={false}
        deleteKeyCode={null}
        disableKeyboardA11y
        multiSelectionKeyCode={MULTI_SELECT_KEYS}
        selectionMode={SelectionMode.Partial}
        proOptions={PRO_OPTIONS}
        onMove={(event) => event && release()}
        onConnectStart={onConnectStart}
        onConnectEnd={onConnectEnd}
        onNodeClick={onNodeClick}
        onNodeContextMenu={onNodeContextMenu}
        onEdgeClick={onEdgeClick}
        onEdgeContextMenu={onEdgeClick}
        onPaneClick={clearSelection}
        onPaneContextMenu={clearSelection}
      >
        <Background gap={22} size={1.5} />
        <EnvelopeDots />
        {graph.nodes.length > 0 && <CanvasControls agents={agents} onZoom={release} />}
        {agents > 1 && graph.edges.length === 0 && editable && (
          <Panel position="bottom-right" className={styles.tip}>
            Drag from a circle on an agent’s right side to another agent to link them.
          </Panel>
        )}
      </ReactFlow>
      {editable && <KeyHints />}
      {graph.nodes.length === 0 && (
        <div className={styles.empty}>
          <EmptyState icon={MousePointerClick} title="Drag an agent here from the palette">
            Start with a Manager: the first agent gets your prompt. Then add others for it to delegate to.
          </EmptyState>
        </div>
      )}
    </section>
  )
  return (
    <ContextMenu area={area} disabled={!editable && !replaying}>
      {replaying ? <ReplayMenu /> : <CanvasMenu place={menuPlace} />}
    </ContextMenu>
  )
}
