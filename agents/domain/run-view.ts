import type { Json } from './a2a.ts'
import type { Claims, Spend } from './cost.ts'
import type { Facts, Via } from './events.ts'
import type { FileRef } from './files.ts'
import type { ForkOrigin } from './fork.ts'
import { isPaused, type RunState, type TaskState, type Wait } from './task-state.ts'

export interface ArtifactView {
  artifactId: string
  name?: string
  text: string
  data?: Json
  files?: FileRef[]
}

/** A stretch of time, in milliseconds since 1970. It has no `to` while it lasts. */
export interface Span {
  from: number
  to?: number
}

export interface TaskView {
  id: string
  agent: string
  parentId: string | null
  children: string[]
  senders: string[]
  via: Via
  /** The start of the message that opened it. */
  request: string
  files?: FileRef[]
  /** A fork took it over, finished, at no cost. */
  reused?: boolean
  state: TaskState
  /** Why it failed, was rejected or is paused. */
  statusText?: string
  wait?: Wait
  artifacts: ArtifactView[]
  draft: string
  /** A fork names a step by its `seq`. */
  steps: (Facts['step'] & { seq: number; endedAt: number })[]
  /** When it waited, and for what; no `kind` where it waited only for the tasks under it. */
  pauses: (Span & { kind?: Wait['kind'] })[]
  answers: Facts['answered'][]
  openedAt: number
  endedAt?: number
  own: Spend
  /** With everything under it. */
  total: Spend
  /** Of a remote task, once it has ended. */
  claims?: Claims
}

/** One agent across all its tasks in the run: what its node shows. */
export interface AgentActivity {
  /** Its tasks that have not ended, oldest first. */
  openTaskIds: string[]
  /** The task that it last did something in. */
  latestTaskId: string
  tasks: number
  /** The end of what it last streamed. */
  words: string
  spend: Spend
  claims?: Claims
  feesPaidNano: number
  feesEarnedNano: number
}

/** Envelopes between a sender and an agent: `sent` along the edge, `received` back. */
export interface EdgeTraffic {
  sent: number
  received: number
  /** The state of a task that is still open on it, else of the last one. */
  state: TaskState
}

export interface RunView {
  runId: string
  teamId: string
  contextId: string
  caller: string
  prompt: string
  forkOf?: ForkOrigin
  state: RunState
  rootTaskId: string
  startedAt: number
  endedAt?: number
  /** Its last sign of work. Money is no such sign: it is also settled when a dead process is found. */
  activeAt: number
  /** When nothing in it worked, though it had not ended. */
  halts: (Span & { state: RunState })[]
  capNano: number
  spend: Spend
  envelopes: number
  notes: { taskId: string; text: string }[]
  tasks: Record<string, TaskView>
  agents: Record<string, AgentActivity>
  /** By `edgeKey`. */
  edges: Record<string, EdgeTraffic>
  /** The task that streamed last. */
  speakingTaskId?: string
  /** The `seq` of the last event taken in. */
  cursor: number
}

export function edgeKey(via: Via, from: string, to: string): string {
  return `${via}:${from}>${to}`
}

/** The tasks that themselves wait, oldest first. */
export function waitingTasks(run: RunView): (TaskView & { wait: Wait })[] {
  return Object.values(run.tasks).flatMap((task) =>
    task.wait && isPaused(task.state) ? { ...task, wait: task.wait } : [],
  )
}

/** The text of a task's artifacts, in order. */
export function outputText(task: TaskView): string {
  return task.artifacts
    .flatMap(({ text, data }) => text || (data === undefined ? [] : JSON.stringify(data)))
    .join('\n\n')
}
