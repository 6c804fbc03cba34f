import { MiniMap, type Node, Panel, useReactFlow, useViewportStore } from '@xyflow/react'
import { Map as MapIcon, Minus, Plus } from 'lucide-react'
import { memo, useState } from 'react'
import { runCommand } from '../commands/command.ts'
import { TIDY } from '../commands/edit-commands.ts'
import { isEditable, useTeam } from '../team/team-store.ts'
import { agentColor } from '../ui/agent-color.ts'
import { Button, IconButton } from '../ui/button.tsx'
import styles from './canvas.module.css'
import { canvasView } from './canvas-view.ts'
import { TintLegend } from './tint.tsx'

/** A team of up to this many fits the canvas, and a minimap would only cover it. */
const SMALL_TEAM = 8
const MINIMAP_SIZE = { width: 150, height: 96 }
const colorOf = (node: Node) => agentColor(node.id)

interface ControlsProps {
  agents: number
  /** The user has chosen a zoom of their own. */
  onZoom: () => void
}

export const CanvasControls = memo(function CanvasControls({ agents, onZoom }: ControlsProps) {
  const flow = useReactFlow()
  const percent = useViewportStore(({ transform }) => Math.round(transform[2] * 100))
  const editable = useTeam(isEditable)
  const [chosen, setChosen] = useState<boolean>()
  const showsMap = chosen ?? agents > SMALL_TEAM
  return (
    <>
      <Panel position="bottom-left" className={styles.controls} role="group" aria-label="View">
        <IconButton size="small" icon={Minus} label="Zoom out" onClick={() => flow.zoomOut().then(onZoom)} />
        <Button
          size="small"
          variant="ghost"
          className={styles.percent}
          title="Zoom to 100%"
          onClick={() => flow.zoomTo(1).then(onZoom)}
        >
          {percent}%
        </Button>
        <IconButton size="small" icon={Plus} label="Zoom in" onClick={() => flow.zoomIn().then(onZoom)} />
        <Button size="small" variant="ghost" title="Bring every agent into view" onClick={() => canvasView()?.fit()}>
          Fit
        </Button>
        <Button
          size="small"
          variant="ghost"
          title="Lay the team out along its edges"
          disabled={!editable}
          onClick={() => runCommand(TIDY)}
        >
          Tidy
        </Button>
        <IconButton
          size="small"
          icon={MapIcon}
          label="Minimap"
          aria-pressed={showsMap}
          onClick={() => setChosen(!showsMap)}
        />
      </Panel>
      <TintLegend />
      {showsMap && (
        <MiniMap
          className={styles.minimap}
          style={MINIMAP_SIZE}
          ariaLabel="Map of the team"
          nodeColor={colorOf}
          nodeBorderRadius={16}
          pannable
          zoomable
        />
      )}
    </>
  )
})
