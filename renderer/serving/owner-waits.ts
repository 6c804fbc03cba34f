import { audienceOf } from '../../agents/domain/inbox.ts'
import { type RunView, waitingTasks } from '../../agents/domain/run-view.ts'
import { callerNameOf } from '../../agents/domain/serving.ts'

export function isOutside(run: { caller: string } | null): boolean {
  return run !== null && callerNameOf(run.caller) !== undefined
}

/** What waits for the person at the workbench. A question in an outside call is the caller's to answer. */
export function ownerWaits(run: RunView): ReturnType<typeof waitingTasks> {
  return waitingTasks(run).filter(({ wait }) => audienceOf(run.caller, wait) === 'owner')
}
