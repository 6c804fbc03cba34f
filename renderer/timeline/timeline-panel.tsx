import { ChartNoAxesGantt } from 'lucide-react'
import { create } from 'zustand'
import { useRun } from '../run/run-store.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import styles from '../wire/wire-panel.module.css'
import { Sequence } from './sequence.tsx'
import { Waterfall, WaterfallLegend } from './waterfall.tsx'

const VIEWS = ['Waterfall', 'Sequence'] as const

const useView = create<{ view: (typeof VIEWS)[number] }>(() => ({ view: 'Waterfall' }))

export function TimelinePanel() {
  const { view } = useView()
  const runId = useRun(({ run }) => run?.runId)
  const startedAt = useRun(({ run }) => run?.startedAt ?? 0)
  if (!runId) {
    return (
      <EmptyState icon={ChartNoAxesGantt} title="No run to draw yet">
        Send a prompt, or pick a run in History, to see who asked whom and where the time went.
      </EmptyState>
    )
  }
  return (
    <div className={styles.panel}>
      <div className={styles.tools}>
        {view === 'Waterfall' && <WaterfallLegend />}
        {VIEWS.map((name) => (
          <Button
            key={name}
            variant="ghost"
            size="small"
            aria-pressed={name === view}
            onClick={() => useView.setState({ view: name })}
          >
            {name}
          </Button>
        ))}
      </div>
      {view === 'Waterfall' ? <Waterfall key={runId} /> : <Sequence key={runId} runId={runId} startedAt={startedAt} />}
    </div>
  )
}
