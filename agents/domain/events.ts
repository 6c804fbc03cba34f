import type { Json } from './a2a.ts'
import type { Spend } from './cost.ts'
import type { FileRef } from './files.ts'
import type { ForkOrigin } from './fork.ts'
import type { Binding, Dialect, Finding } from './remote.ts'
import type { RunState, TaskState, Wait } from './task-state.ts'

/** How a task came to be: from a prompt, along a connection, or as a stage of a pipeline. */
export type Via = 'prompt' | 'connection' | 'then'

/** Everything that can happen in a run. The journal is a list of these, and `reduceRun` turns it into what is shown. */
export interface Facts {
  'run-started': {
    teamId: string
    contextId: string
    caller: string
    prompt: string
    capNano: number
    forkOf?: ForkOrigin
  }
  /** `working` when a process takes the run up; any other state once nothing in it works any more. */
  'run-state': { state: RunState; capNano: number }
  /** `senders` has several agents at a join. The first of them sends the envelopes and pays the fee. */
  'task-opened': {
    agent: string
    parentId: string | null
    senders: string[]
    via: Via
    request: string
    files?: FileRef[]
    /** A fork took it over, finished, from the run before. It does no work and costs nothing here. */
    reused?: boolean
  }
  /** A person changed the task's message before its agent got it. */
  edited: { request: string }
  'task-state': { state: TaskState; text?: string; wait?: Wait }
  answered: { question: string; answer: string }
  /** A piece of an artifact, on its way to the task's sender. Without `append` it replaces what came before. */
  chunk: { artifactId: string; name?: string; append: boolean; text: string; data?: Json; files?: FileRef[] }
  /** Output that the sender does not get, because it awaits approval or feeds a pipeline. */
  draft: { append: boolean; text: string }
  /** A finished step. Its result is the entry's body. A `mark` is no work: it notes, say, that a call has begun. */
  step: {
    kind: 'model' | 'skill' | 'tool' | 'answer' | 'mark'
    label: string
    detail?: string
    durationMs: number
    /** A fork took its result over from the run before. */
    reused?: boolean
  }
  /** A receipt, or the correction of one (then `calls` is 0). */
  cost: { entryId: number; agent: string; spend: Spend }
  fee: { entryId: number; payer: string; earner: string; amountNano: number }
  note: { text: string }
  /** What a remote agent says that its task cost; null where it said nothing. */
  claim: { entryId: number; agent: string; spend: Spend | null }
  /** An envelope that changes nothing by itself. `state` is the task state that it tells of, if any. */
  wire: { summary?: string; state?: TaskState; findings?: Finding[] }
}

export type Fact = { [Type in keyof Facts]: { type: Type } & Facts[Type] }[keyof Facts]

export interface EnvelopeHead {
  from: string
  to: string
  kind: 'request' | 'reply' | 'event'
  /** A request's method, or what a reply or event carries: `task`, `statusUpdate`, `artifactUpdate`. */
  method: string
  /** For a reply or an event: the `seq` of its request. */
  requestSeq?: number
}

/** How an envelope travelled, where it left the process. Headers come without their credentials. */
export interface Carriage {
  binding: 'MCP' | Binding
  /** Of A2A; MCP has none. */
  dialect?: Dialect
  /** A request's verb and address; a reply's status. */
  verb?: string
  url?: string
  status?: number
  headers?: Record<string, string>
}

/** One entry of the journal, without its body. It has `envelope` where the fact travelled as an A2A message. */
export interface JournalEvent {
  seq: number
  /** Milliseconds since 1970. */
  at: number
  runId: string
  taskId: string
  fact: Fact
  envelope?: EnvelopeHead
}

/** One row of the wire panel. */
export interface EnvelopeRow extends EnvelopeHead {
  seq: number
  at: number
  runId: string
  taskId: string
  summary: string
  sizeBytes: number
  /** The task state that it tells of. */
  state?: TaskState
  /** The worst of its findings. An error reply, and a task that failed or was rejected, count as errors. */
  trouble?: Finding['severity']
  /** Of a request that has been replied to. */
  outcome?: Outcome
  /** Where the row stands for several chunks of one stream. `seq` and `at` are those of the first. */
  fold?: { count: number; lastSeq: number }
}

/** What has come back for a request so far. Times count from the request. */
export interface Outcome {
  firstSeq: number
  firstMs: number
  lastSeq: number
  lastMs: number
  /** False while more may come. */
  ended: boolean
  state?: TaskState
  trouble?: Finding['severity']
}
