import type { JournalEvent } from '../../agents/domain/events.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import type { Wait } from '../../agents/domain/task-state.ts'

const WAITS: Record<Wait['kind'], string> = {
  question: 'waits for an answer',
  approval: 'waits for approval',
  funds: 'waits for funds',
  credential: 'waits for a credential',
}

export function waitWords(wait: Wait): string {
  return wait.kind === 'approval' && wait.held ? 'waits for its message to be delivered' : WAITS[wait.kind]
}

/** What the task's agent did at a mark, to follow its name. */
export function markWords({ fact, taskId }: JournalEvent, run: RunView): string {
  switch (fact.type) {
    case 'task-opened':
      if (fact.reused) return 'has its result reused'
      return taskId === run.rootTaskId ? 'gets the prompt' : 'gets a task'
    case 'step':
      return `${fact.reused ? 'reuses' : 'finishes'} a ${fact.kind} call: ${fact.label}`
    case 'answered':
      return 'gets its answer'
    case 'task-state':
      if (fact.wait) return waitWords(fact.wait)
      return fact.state === 'completed' ? 'completes' : fact.state === 'failed' ? 'fails' : `is ${fact.state}`
    default:
      return 'is interrupted'
  }
}
