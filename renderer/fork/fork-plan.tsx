import type { RunView, TaskView } from '../../agents/domain/run-view.ts'
import { agentName } from '../../agents/domain/team.ts'
import { Cost } from '../ledger/amount.tsx'
import { countOf } from '../run/wording.ts'
import { agentOf } from '../team/agent-edits.ts'
import { useShownDoc } from '../team/team-store.ts'
import styles from './fork.module.css'
import { agentsAbove } from './fork-place.ts'

const list = new Intl.ListFormat('en')

/** What a fork takes over, and what it pays for. */
export function ForkPlan({ run, task, stepSeq }: { run: RunView; task: TaskView; stepSeq?: number }) {
  const doc = useShownDoc((doc) => doc)
  const nameOf = (id: string) => agentName(id, agentOf(doc, id))
  const name = nameOf(task.agent)
  const kept = task.steps.filter(({ seq }) => seq < (stepSeq ?? 0)).length
  const above = list.format(agentsAbove(run, task).map(nameOf))
  const reused = [
    kept > 0 && `${name}’s first ${kept === 1 ? 'step' : countOf(kept, 'step')}, with the work delegated there.`,
    task.parentId !== null && 'Every finished step and task that does not depend on this one.',
  ].filter(Boolean)
  return (
    <dl className={styles.plan}>
      <dt>Reused free</dt>
      <dd>{reused.join(' ') || 'Nothing: this is the start of the run.'}</dd>
      <dt>Runs again</dt>
      <dd>
        {name} from {stepSeq === undefined ? 'the start' : `step ${kept + 1}`}, and all that follows from it
        {above && `, including ${above} from where the new result arrives`}. Models are paid for, and tools are called
        again.
      </dd>
      <dt>Last time</dt>
      <dd>
        This task and those under it cost <Cost of={task.total} />, of the run’s <Cost of={run.spend} />.
      </dd>
    </dl>
  )
}
