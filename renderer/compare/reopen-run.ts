import { showRun } from '../run/run-store.ts'
import { showRightTab } from '../shell/selection.ts'

export function reopenRun(runId: string): void {
  showRun(runId)
  showRightTab('run')
}
