import { randomUUID } from 'node:crypto'
import type { Artifact, Message, StreamEvent } from '../domain/a2a.ts'
import type { Fact } from '../domain/events.ts'
import { callerNameOf } from '../domain/serving.ts'
import { type Answer, hasEnded, isPaused, type TaskState, type Wait } from '../domain/task-state.ts'
import { agentIn, type Team } from '../domain/team.ts'
import type { Ledger } from '../ledger/ledger.ts'
import type { Journal } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import { protocolTask, statusOf } from './protocol-task.ts'
import { chunkFact, openedFact } from './task-facts.ts'
import type { TaskRecord, TaskTable } from './task-table.ts'

export type NewTask = Pick<
  TaskRecord,
  | 'taskId'
  | 'runId'
  | 'parentId'
  | 'stepKey'
  | 'agent'
  | 'contextId'
  | 'inherits'
  | 'via'
  | 'senders'
  | 'above'
  | 'lineage'
  | 'depth'
  | 'message'
>

/** A new task as it stands in its run before anything has happened to it. */
export function placed(
  task: NewTask,
  { teamId, caller }: Pick<TaskRecord, 'teamId' | 'caller'>,
  team: Team,
): TaskRecord {
  const { url, page } = agentIn(team, task.agent)
  return {
    ...task,
    teamId,
    caller,
    outside: (callerNameOf(task.senders[0]) ?? url ?? page) !== undefined,
    state: 'submitted',
    statusText: null,
    wait: null,
    waitKey: null,
    answerable: null,
    artifacts: [],
    rpcId: '',
    rpcSeq: 0,
    openedSeq: 0,
    changedSeq: 0,
    changedAt: Date.now(),
  }
}

export interface Status {
  state: TaskState
  text?: string
  wait?: Wait
  waitKey?: string
  answerable?: string
}

/**
 * The only code that changes a task. Each change is one write, together with the envelopes that a JSON-RPC stream
 * between the task's sender and its agent would carry.
 */
export class Lifecycle {
  readonly #store: Store
  readonly #journal: Journal
  readonly #tasks: TaskTable
  readonly #ledger: Ledger

  constructor(store: Store, journal: Journal, tasks: TaskTable, ledger: Ledger) {
    this.#store = store
    this.#journal = journal
    this.#tasks = tasks
    this.#ledger = ledger
  }

  open(task: TaskRecord): TaskRecord {
    return this.#store.write(() => {
      task.openedSeq = this.#openStream(task, 'SendStreamingMessage', { message: task.message }, openedFact(task))
      this.#tasks.insert(task)
      return task
    })
  }

  /** A task that a fork takes over is sent to nobody, so it has no envelopes. Call in a write. */
  openReused(task: TaskRecord): TaskRecord {
    task.openedSeq = this.#journal.append(task, { ...openedFact(task), reused: true }).seq
    this.#tasks.insert(task)
    return task
  }

  endReused(task: TaskRecord, { state, statusText, artifacts }: TaskRecord): void {
    for (const artifact of artifacts) this.#journal.append(task, chunkFact(artifact, false))
    const { seq } = this.#journal.append(task, { type: 'task-state', state, text: statusText ?? undefined })
    this.#tasks.update({ ...task, state, statusText, artifacts, changedSeq: seq })
  }

  change(task: TaskRecord, { state, text, wait, waitKey, answerable }: Status): void {
    if (hasEnded(task.state)) throw new Error(`Task ${task.taskId} has ended, and cannot become ${state}`)
    this.#store.write(() => {
      // A stream closes when its task pauses, so the sender subscribes again to hear the rest.
      if (isPaused(task.state)) this.#openStream(task, 'SubscribeToTask', { id: task.taskId }, { type: 'wire' })
      const { taskId, contextId } = task
      Object.assign(task, {
        state,
        statusText: text ?? null,
        wait: wait ?? null,
        waitKey: waitKey ?? null,
        answerable: answerable ?? null,
      })
      task.changedAt = Date.now()
      const statusUpdate = { taskId, contextId, status: statusOf(task) }
      task.changedSeq = this.#event(task, { statusUpdate }, { type: 'task-state', state, text, wait })
      this.#tasks.update(task)
      if (hasEnded(state)) this.#ledger.closeFee(taskId, state === 'completed')
    })
  }

  chunk(task: TaskRecord, artifact: Artifact, append: boolean, lastChunk: boolean): void {
    const artifactUpdate = { taskId: task.taskId, contextId: task.contextId, artifact, append, lastChunk }
    this.#event(task, { artifactUpdate }, chunkFact(artifact, append))
  }

  /** Stores the answer as the step that the task waits for. It wakes when its run's owner obeys the signal. */
  answer(task: TaskRecord, stepKey: string, answer: Answer, from: string): void {
    const { taskId, contextId } = task
    const text = answer.kind === 'text' ? answer.text : describeVerdict(answer)
    const parts = answer.kind === 'text' ? [{ text }] : [{ text }, { data: { ...answer } }]
    const message: Message = { messageId: randomUUID(), role: 'ROLE_USER', parts, taskId, contextId }
    const fact: Fact = { type: 'answered', question: task.wait?.question ?? '', answer: text }
    this.#store.write(() => {
      const params = { message, configuration: { returnImmediately: true } }
      this.#call(task, from, 'SendMessage', params, fact, () => ({ task: protocolTask(task) }))
      this.#journal.append(
        task,
        { type: 'step', kind: 'answer', ...asked(task.wait), durationMs: 0 },
        { stepKey, body: answer },
      )
      this.#tasks.update({ ...task, wait: null, waitKey: null })
      this.#tasks.signal(taskId, 'wake')
    })
  }

  cancel(task: TaskRecord, text: string): void {
    this.#call(task, task.senders[0], 'CancelTask', { id: task.taskId }, { type: 'wire' }, () => {
      this.change(task, { state: 'canceled', text })
      return protocolTask(task)
    })
  }

  #openStream(task: TaskRecord, method: string, params: object, fact: Fact): number {
    task.rpcId = randomUUID()
    task.rpcSeq = this.#request(task, task.senders[0], { id: task.rpcId, method, params }, fact)
    if (!task.outside) this.#event(task, { task: protocolTask(task) }, { type: 'wire', state: task.state })
    return task.rpcSeq
  }

  #call(task: TaskRecord, from: string, method: string, params: object, fact: Fact, perform: () => object): void {
    this.#store.write(() => {
      const id = randomUUID()
      const requestSeq = this.#request(task, from, { id, method, params }, fact)
      const body = { jsonrpc: '2.0', id, result: perform() }
      const envelope = { from: task.agent, to: from, kind: 'reply', method: 'task', requestSeq } as const
      if (!crosses(task, from)) this.#journal.append(task, { type: 'wire', state: task.state }, { envelope, body })
    })
  }

  #request(task: TaskRecord, from: string, call: { id: string; method: string; params: object }, fact: Fact): number {
    const envelope = { from, to: task.agent, kind: 'request', method: call.method } as const
    const attachment = crosses(task, from) ? undefined : { envelope, body: { jsonrpc: '2.0', ...call } }
    return this.#journal.append(task, fact, attachment).seq
  }

  #event(task: TaskRecord, result: StreamEvent, fact: Fact): number {
    const head = { from: task.agent, to: task.senders[0], method: Object.keys(result).join(), requestSeq: task.rpcSeq }
    const envelope = task.outside ? undefined : ({ ...head, kind: 'event' } as const)
    return this.#journal.append(task, fact, { envelope, body: { jsonrpc: '2.0', id: task.rpcId, result } }).seq
  }
}

/** What an answer's step keeps of its wait, so that a follow-up can remember the exchange. */
function asked(wait: Wait | null): { label: string; detail?: string } {
  if (wait?.kind === 'approval' && wait.held) return { label: 'message' }
  if (wait?.kind === 'approval') return wait.tool ? { label: 'tool' } : { label: 'output', detail: wait.output }
  return { label: 'question', detail: wait?.question }
}

function crosses(task: TaskRecord, from: string): boolean {
  return task.outside || callerNameOf(from) !== undefined
}

function describeVerdict(answer: Exclude<Answer, { kind: 'text' }>): string {
  if (answer.kind === 'approve') return answer.edit === undefined ? 'Approved' : 'Approved with changes'
  return answer.reason ? `Refused: ${answer.reason}` : 'Refused'
}
