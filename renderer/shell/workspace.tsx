import { FolderOpen, Maximize2, Minimize2, Plus, Users } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { Group, Panel, Separator, useDefaultLayout, usePanelRef } from 'react-resizable-panels'
import { Canvas } from '../canvas/canvas.tsx'
import { Palette } from '../palette/palette.tsx'
import { ReplayBar } from '../replay/replay-bar.tsx'
import { useReplay } from '../replay/replay-store.ts'
import { chooseTeamFile, showDialog, useSession } from '../team/team-session.ts'
import { useTeam } from '../team/team-store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { showError } from '../ui/toast.tsx'
import { Boundary } from './boundary.tsx'
import { Notices } from './notices.tsx'
import { BottomTabs, RightTabs } from './panel-tabs.tsx'
import { toggleMaximized, useMaximized } from './panels.ts'
import styles from './shell.module.css'

const KEEP_SIZE = { groupResizeBehavior: 'preserve-pixel-size' } as const

export function Workspace() {
  const path = useTeam((state) => state.file?.path)
  const replayed = useReplay(({ recording }) => recording?.whole.runId)
  const maximized = useMaximized()
  const bottom = usePanelRef()
  const main = useRef<HTMLElement>(null)
  if (path === undefined && !replayed) return <NoTeam />
  return (
    <main ref={main} className={styles.workspace}>
      <Split id="columns" orientation="horizontal">
        <Panel
          id="palette"
          className={replayed && styles.resting}
          inert={maximized || replayed !== undefined}
          defaultSize={184}
          minSize={140}
          maxSize={320}
          collapsible
          {...KEEP_SIZE}
        >
          <Palette />
        </Panel>
        <Separator className={styles.separator} aria-label="Resize the palette" disabled={maximized} />
        <Panel id="middle" minSize={360}>
          <Split id="rows" orientation="vertical">
            <Panel id="canvas" inert={maximized} minSize={180} className={styles.stage}>
              <Notices />
              <Boundary key={replayed ?? path}>
                <Canvas />
              </Boundary>
              <ReplayBar />
            </Panel>
            <Separator className={styles.separator} aria-label="Resize the ledger and wire" disabled={maximized} />
            <Panel
              id="bottom"
              panelRef={bottom}
              defaultSize="33%"
              minSize={130}
              collapsedSize={38}
              collapsible
              {...KEEP_SIZE}
            >
              <div className={styles.bottom} data-maximized={maximized || undefined}>
                <BottomTabs onUse={() => bottom.current?.expand()} />
                <IconButton
                  size="small"
                  className={styles.maximize}
                  icon={maximized ? Minimize2 : Maximize2}
                  label={maximized ? 'Show the canvas again' : 'Maximise this panel'}
                  onClick={toggleMaximized}
                />
              </div>
            </Panel>
          </Split>
        </Panel>
        <Separator className={styles.separator} aria-label="Resize the side panel" />
        <Panel
          id="side"
          defaultSize={372}
          minSize={300}
          maxSize="55%"
          onResize={({ inPixels }) => main.current?.style.setProperty('--side-width', `${inPixels}px`)}
          {...KEEP_SIZE}
        >
          <RightTabs />
        </Panel>
      </Split>
    </main>
  )
}

function Split({ id, ...rest }: { id: string; orientation: 'horizontal' | 'vertical'; children: ReactNode }) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, onlySaveAfterUserInteractions: true })
  return <Group id={id} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged} {...rest} />
}

function NoTeam() {
  const { started, startError } = useSession()
  if (!started) return null
  const actions = (
    <>
      <Button variant="primary" icon={Plus} onClick={() => showDialog('new')}>
        New team
      </Button>
      <Button icon={FolderOpen} onClick={() => chooseTeamFile().catch(showError)}>
        Open a team file
      </Button>
    </>
  )
  return (
    <EmptyState icon={Users} title={startError ? 'The team could not be opened' : 'No team is open'} action={actions}>
      {startError ?? 'Start a new team, or open a YAML file that describes one.'}
    </EmptyState>
  )
}
