import type { Fact, Facts } from '../domain/events.ts'
import { FILE_REFERENCE } from '../domain/files.ts'
import { Refusal } from '../domain/refusal.ts'
import { hasEnded, type RunState } from '../domain/task-state.ts'
import { timeOrderedId } from '../store/ids.ts'
import type { FileEvent } from './run-file-schema.ts'

/** These two bound the work of showing a run. */
const MAX_DEPTH = 256
const MAX_ITEMS_OF_TASK = 50_000
const UNFINISHED = 'The file ends here: the run had not ended when it was exported.'

/** An event as it will be stored. Its `requestSeq` still counts from the start of the file. */
interface OutlineRow extends Pick<FileEvent, 'at' | 'taskId' | 'envelope'> {
  fact: string
  carriage?: string
  body?: string
}

interface OutlineTask {
  depth: number
  open: boolean
  /** Its steps, artifacts, changes of state and delegations. */
  items: number
  artifactId?: string
}

/**
 * Takes in a file's events, checks that they make one run, and cuts each tie that they could have to this data folder:
 * tasks get new ids, and only the file's own files can be referred to.
 */
export class RunOutline {
  readonly rows: OutlineRow[] = []
  readonly #carries: (fileHash: string) => boolean
  readonly #ids = new Map<string, string>()
  readonly #tasks = new Map<string, OutlineTask>()
  #start: { fact: Facts['run-started']; row: OutlineRow } | undefined
  #agent: string | undefined
  #last: { state: RunState; capNano: number; at: number } = { state: 'working', capNano: 0, at: 0 }

  constructor(carries: (fileHash: string) => boolean) {
    this.#carries = carries
  }

  get summary() {
    if (!this.#start || this.#agent === undefined) throw new Refusal('bad-input', 'the run has no first task')
    return { start: this.#start, agent: this.#agent, ...this.#last }
  }

  add({ seq, at, taskId: given, fact, envelope, carriage, body }: FileEvent): void {
    if (seq !== this.rows.length + 1) throw new Refusal('bad-input', `event ${this.rows.length + 1} is missing`)
    if (envelope?.requestSeq !== undefined && this.rows[envelope.requestSeq - 1]?.envelope?.kind !== 'request')
      throw new Refusal('bad-input', 'it replies to a request that is not in the file')
    const taskId = this.#idOf(given)
    if (fact.type === 'task-opened' && fact.parentId !== null) fact.parentId = this.#idOf(fact.parentId)
    const row: OutlineRow = { at, taskId, fact: this.#spell(fact) }
    if (envelope) Object.assign(row, { envelope, carriage: JSON.stringify(carriage), body: this.#spell(body ?? null) })
    this.#follow(row, fact)
    this.rows.push(row)
  }

  /** Ends whatever was still open, so that nothing in the run waits for anyone or seems to be at work. */
  close(): void {
    const { start, state, capNano } = this.summary
    const at = this.rows.at(-1)?.at ?? 0
    const append = (taskId: string, fact: Fact) => {
      const row = { at, taskId, fact: JSON.stringify(fact) }
      this.#follow(row, fact)
      this.rows.push(row)
    }
    for (const [taskId, { open }] of [...this.#tasks].reverse())
      if (open) append(taskId, { type: 'task-state', state: 'canceled', text: UNFINISHED })
    if (!hasEnded(state)) append(start.row.taskId, { type: 'run-state', state: 'canceled', capNano })
  }

  #follow(row: OutlineRow, fact: Fact): void {
    const task = this.#tasks.get(row.taskId)
    switch (fact.type) {
      case 'run-started':
        if (this.#start) throw new Refusal('bad-input', 'the run starts a second time')
        this.#start = { fact, row }
        this.#last = { state: 'working', capNano: fact.capNano, at: row.at }
        return
      case 'task-opened':
        this.#open(row.taskId, fact)
        return
      case 'run-state':
      case 'note':
        if (fact.type === 'run-state') this.#last = { state: fact.state, capNano: fact.capNano, at: row.at }
        this.#count(this.#tasks.get(this.#start?.row.taskId ?? ''))
        return
      case 'chunk':
        if (task?.artifactId !== fact.artifactId || fact.files) this.#count(task)
        if (task) task.artifactId = fact.artifactId
        return
      case 'task-state':
      case 'step':
      case 'answered':
        if (task && fact.type === 'task-state') task.open = !hasEnded(fact.state)
        this.#count(task)
    }
  }

  #open(taskId: string, { parentId, agent }: Facts['task-opened']): void {
    const parent = this.#tasks.get(parentId ?? '')
    const isRoot = parentId === null && taskId === this.#start?.row.taskId
    if (this.#tasks.has(taskId)) throw new Refusal('bad-input', 'a task is opened twice')
    if (!parent && !isRoot) throw new Refusal('bad-input', 'a task was sent by one that is not in the file')
    const depth = parent ? parent.depth + 1 : 0
    if (depth > MAX_DEPTH) throw new Refusal('limit', `its tasks go more than ${MAX_DEPTH} deep`)
    if (isRoot) this.#agent = agent
    this.#count(parent)
    this.#tasks.set(taskId, { depth, open: true, items: 0 })
  }

  #count(task: OutlineTask | undefined): void {
    if (!task || ++task.items <= MAX_ITEMS_OF_TASK) return
    const most = MAX_ITEMS_OF_TASK.toLocaleString('en-US')
    throw new Refusal('limit', `one task has more than ${most} steps, artifacts and delegations`)
  }

  #idOf(given: string): string {
    const id = this.#ids.get(given) ?? timeOrderedId()
    this.#ids.set(given, id)
    return id
  }

  #spell(value: unknown): string {
    return JSON.stringify(value).replace(FILE_REFERENCE, (whole, scheme: string, fileHash: string) =>
      this.#carries(fileHash) ? whole : `${scheme}left-out`,
    )
  }
}
