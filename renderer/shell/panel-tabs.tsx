import { type KeyboardEvent, type ReactNode, useDeferredValue } from 'react'
import { focusCanvas } from '../canvas/canvas-view.ts'
import { Inspector } from '../inspector/inspector.tsx'
import { LedgerPanel } from '../ledger/ledger-panel.tsx'
import { ReplayCosts } from '../replay/replay-costs.tsx'
import { useReplaying } from '../replay/replay-store.ts'
import { HistoryPanel } from '../run/history-panel.tsx'
import { RunPanel } from '../run/run-panel.tsx'
import { TimelinePanel } from '../timeline/timeline-panel.tsx'
import { Tabs } from '../ui/tabs.tsx'
import { WirePanel } from '../wire/wire-panel.tsx'
import { Boundary } from './boundary.tsx'
import { showBottomTab, showRightTab, useSelection } from './selection.ts'
import styles from './shell.module.css'

const guarded = (panel: ReactNode) => <Boundary>{panel}</Boundary>

const RIGHT_TABS = [
  { value: 'run' as const, label: 'Run', content: guarded(<RunPanel />), keepMounted: true },
  { value: 'agent' as const, label: 'Agent', content: guarded(<InspectorTab />) },
  { value: 'history' as const, label: 'History', content: guarded(<HistoryPanel />) },
]

const BOTTOM_TABS = [
  { value: 'ledger' as const, label: 'Ledger', content: guarded(<Costs />) },
  { value: 'wire' as const, label: 'Wire', content: guarded(<WirePanel />) },
  { value: 'timeline' as const, label: 'Timeline', content: guarded(<TimelinePanel />) },
]

/** Escape leads back to the canvas, as Enter led here. */
function InspectorTab() {
  function onKeyDown(event: KeyboardEvent) {
    const { key, defaultPrevented, currentTarget, target } = event
    // React also passes on the keys of the inspector's dialogs and menus, which lie elsewhere in the page.
    if (key !== 'Escape' || defaultPrevented || !(target instanceof Node && currentTarget.contains(target))) return
    // Or the canvas would take the same key to mean "select nothing".
    event.preventDefault()
    focusCanvas()
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the fields inside it
    <div className={styles.inspector} data-inspector onKeyDown={onKeyDown}>
      <Inspector />
    </div>
  )
}

function Costs() {
  return useReplaying() ? <ReplayCosts /> : <LedgerPanel />
}

/** False at first, so that the canvas does not wait for the panels. */
function useIsDue(): boolean {
  return useDeferredValue(true, false)
}

export function RightTabs() {
  const tab = useSelection((state) => state.rightTab)
  return useIsDue() && <Tabs label="Side panel" value={tab} onChange={showRightTab} tabs={RIGHT_TABS} />
}

/** `onUse` hears a press on any tab, the one that is already chosen too. */
export function BottomTabs({ onUse }: { onUse: () => void }) {
  const tab = useSelection((state) => state.bottomTab)
  return useIsDue() && <Tabs label="Records" value={tab} onChange={showBottomTab} onPress={onUse} tabs={BOTTOM_TABS} />
}
