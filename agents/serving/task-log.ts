import type { Artifact, StreamEvent } from '../domain/a2a.ts'
import type { Fact } from '../domain/events.ts'
import { filesOf } from '../domain/files.ts'
import type { TaskState } from '../domain/task-state.ts'
import type { Files } from '../store/files.ts'
import type { Journal, Place } from '../store/journal.ts'
import type { Store } from '../store/store.ts'
import { ArtifactSet } from '../tasks/artifact-set.ts'

const PAGE = 256
/** A page of large events ends early, since a reader that takes nothing keeps its page in memory. */
const PAGE_CHARS = 2 ** 20

const SELECT_PAGE = `select seq, fact ->> 'state' as state, body from journal
  where run_id = +? and seq > ? and task_id = +? and fact ->> 'type' in ('task-state', 'chunk')
  order by seq limit ${PAGE}`

/** One of a task's own A2A events. `state` is set for a status update. */
interface Logged {
  seq: number
  state: TaskState | null
  event: StreamEvent
}

/**
 * A task's events, read back from the journal. Each reader has only a cursor, so all get the same events in the same
 * order, whichever process wrote them, and one that is slow or gone holds nothing up.
 */
export class TaskLog {
  readonly #store: Store
  readonly #files: Files
  readonly #journal: Journal

  constructor(store: Store, journal: Journal, files: Files) {
    this.#files = files
    this.#store = store
    this.#journal = journal
  }

  /** The cursor that stands for "from now on". */
  end(runId: string): number {
    const last = this.#store.sql<{ seq: number | null }>('select max(seq) as seq from journal where run_id = ?')
    return last.get(runId)?.seq ?? 0
  }

  page({ runId, taskId }: Place, afterSeq: number): Logged[] {
    const rows = this.#store.sql<Omit<Logged, 'event'> & { body: string }>(SELECT_PAGE).iterate(runId, afterSeq, taskId)
    const page: Logged[] = []
    let pageChars = 0
    for (const { seq, state, body } of rows) {
      const event: StreamEvent = JSON.parse(body).result
      page.push({ seq, state, event })
      const files = 'artifactUpdate' in event ? filesOf(event.artifactUpdate.artifact.parts) : []
      pageChars += files.reduce((sum, file) => sum + (file.sizeBytes ?? 0), body.length)
      if (pageChars > PAGE_CHARS) break
    }
    for (const { event } of page) {
      if ('artifactUpdate' in event)
        event.artifactUpdate.artifact = this.#files.inflateIn(event.artifactUpdate.artifact)
    }
    return page
  }

  /** The artifacts so far of a task that is working. Its row has them only once it stops. */
  artifacts(task: Place, untilSeq: number): Artifact[] {
    const artifacts = new ArtifactSet()
    for (let page = this.page(task, 0); page.length > 0; page = this.page(task, page.at(-1)?.seq ?? untilSeq)) {
      for (const { seq, event } of page) {
        if (seq > untilSeq) return artifacts.list()
        if ('artifactUpdate' in event)
          artifacts.add(event.artifactUpdate.artifact, event.artifactUpdate.append ?? false)
      }
    }
    return artifacts.list()
  }

  /** Pages of events after the cursor, for as long as they are taken. Pass one on only once the store has committed. */
  async *follow(task: Place, afterSeq: number, signal: AbortSignal): AsyncGenerator<Logged[]> {
    for (let cursor = afterSeq; !signal.aborted; ) {
      const page = this.page(task, cursor)
      const last = page.at(-1)
      if (last) {
        cursor = last.seq
        yield page
      } else await this.next(task, ({ type }) => type === 'chunk' || type === 'task-state', signal)
    }
  }

  /** Resolves at the task's next such fact, or when the signal aborts. Throws if nothing can be recorded any more. */
  async next(task: Place, wanted: (fact: Fact) => boolean, signal?: AbortSignal): Promise<void> {
    const { failure } = this.#store
    failure.throwIfAborted()
    const { promise, resolve } = Promise.withResolvers<void>()
    const wake = () => resolve()
    const unsubscribe = this.#journal.subscribe(
      task.runId,
      ({ taskId, fact }) => taskId === task.taskId && wanted(fact) && wake(),
    )
    const stopWatching = this.#store.onFailure(wake)
    signal?.addEventListener('abort', wake)
    await promise
    signal?.removeEventListener('abort', wake)
    stopWatching()
    unsubscribe()
    failure.throwIfAborted()
  }
}
