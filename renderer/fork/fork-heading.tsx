import { GitCompareArrows, GitFork } from 'lucide-react'
import type { ForkOrigin } from '../../agents/domain/fork.ts'
import { compareRuns } from '../compare/compare-runs-store.ts'
import { useAgentName } from '../run/agent-names.ts'
import { showRun } from '../run/run-store.ts'
import { Button } from '../ui/button.tsx'
import styles from './fork.module.css'

const list = new Intl.ListFormat('en')
const CHANGES = { message: 'another message', instructions: 'other instructions', model: 'another model' }

/** Says what the run on show is a fork of. */
export function ForkHeading({ runId, origin }: { runId: string; origin: ForkOrigin }) {
  const name = useAgentName(origin.agent)
  const changes = list.format(origin.changed.map((change) => CHANGES[change]))
  return (
    <div className={styles.heading} role="note" aria-label="Origin">
      <GitFork size={14} aria-hidden />
      <p>
        {origin.kind === 'retry' ? 'A retry' : 'A fork'} of{' '}
        <button type="button" className={styles.link} onClick={() => showRun(origin.runId)}>
          an earlier run
        </button>{' '}
        at {name}
        {changes && `, with ${changes}`}.
      </p>
      <Button size="small" icon={GitCompareArrows} onClick={() => compareRuns(origin.runId, runId)}>
        Compare
      </Button>
    </div>
  )
}
