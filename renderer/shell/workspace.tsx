import { FolderOpen, Maximize2, Minimize2, Plus, Users } from 'lucide-react'
import { type ReactNode, useDeferredValue, useRef, useState } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'
import { Canvas } from '../canvas/canvas.tsx'
import { Inspector } from '../inspector/inspector.tsx'
import { LedgerPanel } from '../ledger/ledger-panel.tsx'
import { Palette } from '../palette/palette.tsx'
import { ReplayBar } from '../replay/replay-bar.tsx'
import { ReplayCosts } from '../replay/replay-costs.tsx'
import { useReplay, useReplaying } from '../replay/replay-store.ts'
import { HistoryPanel } from '../run/history-panel.tsx'
import { RunPanel } from '../run/run-panel.tsx'
import { chooseTeamFile, showDialog, useSession } from '../team/team-session.ts'
import { useTeam } from '../team/team-store.ts'
import { TimelinePanel } from '../timeline/timeline-panel.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { Tabs } from '../ui/tabs.tsx'
import { showError } from '../ui/toast.tsx'
import { WirePanel } from '../wire/wire-panel.tsx'
import { Boundary } from './boundary.tsx'
import { Notices } from './notices.tsx'
import { showBottomTab, showRightTab, useSelection } from './selection.ts'
import styles from './shell.module.css'

const KEEP_SIZE = { groupResizeBehavior: 'preserve-pixel-size' } as const

export function Workspace() {
  const path = useTeam((state) => state.file?.path)
  const replayed = useReplay(({ recording }) => recording?.whole.runId)
  const [maximized, setMaximized] = useState(false)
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
            <Panel id="bottom" defaultSize="33%" minSize={130} collapsedSize={38} collapsible {...KEEP_SIZE}>
              <div className={styles.bottom} data-maximized={maximized || undefined}>
                <BottomTabs />
                <IconButton
                  size="small"
                  className={styles.maximize}
                  icon={maximized ? Minimize2 : Maximize2}
                  label={maximized ? 'Show the canvas again' : 'Maximise this panel'}
                  onClick={() => setMaximized(!maximized)}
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

const guarded = (panel: ReactNode) => <Boundary>{panel}</Boundary>

const RIGHT_TABS = [
  { value: 'run' as const, label: 'Run', content: guarded(<RunPanel />), keepMounted: true },
  { value: 'agent' as const, label: 'Agent', content: guarded(<Inspector />) },
  { value: 'history' as const, label: 'History', content: guarded(<HistoryPanel />) },
]

const BOTTOM_TABS = [
  { value: 'ledger' as const, label: 'Ledger', content: guarded(<Costs />) },
  { value: 'wire' as const, label: 'Wire', content: guarded(<WirePanel />) },
  { value: 'timeline' as const, label: 'Timeline', content: guarded(<TimelinePanel />) },
]

function Costs() {
  return useReplaying() ? <ReplayCosts /> : <LedgerPanel />
}

/** False at first, so that the canvas does not wait for the panels. */
function useIsDue(): boolean {
  return useDeferredValue(true, false)
}

function RightTabs() {
  const tab = useSelection((state) => state.rightTab)
  return useIsDue() && <Tabs label="Side panel" value={tab} onChange={showRightTab} tabs={RIGHT_TABS} />
}

function BottomTabs() {
  const tab = useSelection((state) => state.bottomTab)
  return useIsDue() && <Tabs label="Records" value={tab} onChange={showBottomTab} tabs={BOTTOM_TABS} />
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
