import { randomUUID } from 'node:crypto'
import type { RunView } from '../domain/run-view.ts'
import type { Team } from '../domain/team.ts'
import { timeOrderedId } from '../store/ids.ts'
import type { Journal } from '../store/journal.ts'
import { contextWith, freshContext } from '../tasks/contexts.ts'
import { type Lifecycle, type NewTask, placed } from '../tasks/lifecycle.ts'
import type { RunRecord } from '../tasks/run-table.ts'
import type { TaskRecord } from '../tasks/task-table.ts'
import type { Kept } from './plan.ts'

interface NewRun {
  run: RunRecord
  team: Team
  root: NewTask
  /** The forked run, for its drafts, which are only shown. */
  source: RunView
}

/**
 * Writes what is kept into the fork, under new ids and in the order in which it happened, since an agent remembers the
 * tasks that ended before its own began. Call in a write.
 */
export function takeOver({ journal, lifecycle }: { journal: Journal; lifecycle: Lifecycle }, plan: Kept, fork: NewRun) {
  const acts: [seq: number, act: () => void][] = []

  const add = ({ task: old, whole, steps, children }: Kept, fresh: NewTask) => {
    let task: TaskRecord
    const shown = fork.source.tasks[old.taskId]
    const bodies = journal.steps(old.taskId)
    const open = () => {
      const next = placed(fresh, fork.run, fork.team)
      task = whole ? lifecycle.openReused(next) : lifecycle.open(next)
      const draftStands = whole || children.some((child) => child.task.via === 'then')
      if (shown?.draft && draftStands) journal.append(task, { type: 'draft', append: false, text: shown.draft })
    }
    acts.push([old.openedSeq, open])
    for (const { seq, key, fact, answered } of steps) {
      const copy = () => {
        if (answered) journal.append(task, answered)
        const kept = fact.type === 'step' ? { ...fact, durationMs: 0, reused: true } : fact
        journal.append(task, kept, { stepKey: key, body: bodies.get(key) })
      }
      acts.push([seq, copy])
    }
    if (whole) acts.push([old.changedSeq, () => lifecycle.endReused(task, old)])

    for (const child of children) {
      const { agent, contextId, stepKey, via, senders, above, lineage, depth, message } = child.task
      const context = contextId === contextWith(old, agent).contextId ? contextWith(fresh, agent) : freshContext()
      const place = { taskId: timeOrderedId(), runId: fresh.runId, parentId: fresh.taskId, stepKey, ...context }
      const sent = { ...message, messageId: randomUUID(), contextId: context.contextId }
      add(child, { ...place, agent, via, senders, above, lineage, depth, message: sent })
    }
  }

  add(plan, fork.root)
  for (const [, act] of acts.sort(([a], [b]) => a - b)) act()
}
