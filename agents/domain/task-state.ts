import type { WIRE_STATES } from './a2a.ts'
import type { FileRef } from './files.ts'

export type TaskState = keyof typeof WIRE_STATES
export type EndState = 'completed' | 'failed' | 'rejected' | 'canceled'

/** A run has its root task's state, or is `interrupted`: its process died, and it can be resumed. */
export type RunState = TaskState | 'interrupted'

export function hasEnded(state: RunState): state is EndState {
  return state === 'completed' || state === 'failed' || state === 'rejected' || state === 'canceled'
}

export function isPaused(state: RunState): state is 'input-required' | 'auth-required' {
  return state === 'input-required' || state === 'auth-required'
}

/** Which limit lacks the money, and by how much. `agent` names the wallet of the task's payer. */
export interface Shortfall {
  scope: 'wallet' | 'run' | 'folder' | 'caller'
  agent: string
  /** The outside caller whose daily budget it is. */
  caller?: string
  neededNano: number
}

/** What a task itself waits for. A task that is paused only because of those under it has none. */
export type Wait =
  | { kind: 'question'; question: string }
  | { kind: 'credential'; question: string; origin: string }
  | {
      kind: 'approval'
      question: string
      output: string
      files?: FileRef[]
      /** It is a call of this tool that awaits approval, and `output` is its arguments as JSON. */
      tool?: string
      /** It is the task's own message that is held, on an edge with `pause`, and `output` is that message. */
      held?: boolean
      caution?: string
      /** The output is data, so an edit must be JSON too. */
      json?: boolean
      /** It cannot be edited. */
      fixed?: boolean
    }
  | { kind: 'funds'; question: string; shortfall: Shortfall }

export type Answer =
  { kind: 'text'; text: string } | { kind: 'approve'; edit?: string } | { kind: 'refuse'; reason?: string }
