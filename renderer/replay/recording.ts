import type { JournalEvent } from '../../agents/domain/events.ts'
import { EMPTY_RUN, reduceRun } from '../../agents/domain/run-reducer.ts'
import type { RunView } from '../../agents/domain/run-view.ts'
import { hasEnded } from '../../agents/domain/task-state.ts'

const CHECKPOINT_EVENTS = 2000
/** A longer silence, such as a night's wait for a person, plays for just this long. */
export const LONGEST_GAP_MS = 2000
/** Marks come no closer than this, so that a run which took an instant can be watched… */
const MARK_GAP_MS = 350
/** …unless there are so many that this would add more than so much in all. */
const MARK_GAPS_MS = 20_000

/** An event that stepping stops at, and its place in playing time. */
export interface Mark {
  event: JournalEvent
  playMs: number
}

/** A run's events on an axis of playing time, with views kept along it so that any moment is a short way from one. */
export class Recording {
  readonly marks: Mark[]
  readonly lengthMs: number
  /** The run after its last event. */
  readonly whole: RunView
  readonly #events: JournalEvent[]
  readonly #playMs: number[]
  readonly #checkpoints = [EMPTY_RUN]
  #last = { count: 0, view: EMPTY_RUN }

  constructor(events: JournalEvent[]) {
    this.#events = events
    const playMs = playingTimes(events)
    this.#playMs = playMs
    this.lengthMs = playMs.at(-1) ?? 0
    this.marks = events.flatMap((event, index) => (isMark(event) ? { event, playMs: playMs[index] ?? 0 } : []))
    let view = EMPTY_RUN
    for (let from = 0; from < events.length; from += CHECKPOINT_EVENTS) {
      view = reduceRun(view, events.slice(from, from + CHECKPOINT_EVENTS))
      this.#checkpoints.push(view)
    }
    this.whole = view
    // The run's own end follows that of its first task, and is no step of its own.
    const last = this.marks.at(-1)
    if (last && hasEnded(view.state)) last.playMs = this.lengthMs
  }

  viewAt(playMs: number): RunView {
    const count = countUpTo(this.#playMs, playMs, (ms) => ms)
    if (count === this.#last.count) return this.#last.view
    const index = Math.floor(count / CHECKPOINT_EVENTS)
    const checkpoint = { count: index * CHECKPOINT_EVENTS, view: this.#checkpoints[index] ?? EMPTY_RUN }
    // Going on from the last view keeps the identity of all that has not changed since.
    const from = this.#last.count < count && count - this.#last.count < CHECKPOINT_EVENTS ? this.#last : checkpoint
    this.#last = { count, view: reduceRun(from.view, this.#events.slice(from.count, count)) }
    return this.#last.view
  }

  /** What the clock said then, in milliseconds since 1970. */
  clockAt(playMs: number): number {
    const next = countUpTo(this.#playMs, playMs, (ms) => ms)
    const { activeAt } = this.viewAt(playMs)
    const [fromMs = 0, toMs, toAt] = [this.#playMs[next - 1], this.#playMs[next], this.#events[next]?.at]
    if (toMs === undefined || toAt === undefined) return activeAt
    return activeAt + ((toAt - activeAt) * (playMs - fromMs)) / (toMs - fromMs)
  }

  /** How many marks have been reached. */
  marksAt(playMs: number): number {
    return countUpTo(this.marks, playMs, (mark) => mark.playMs)
  }

  /** The place so many marks further on, or back. From between two marks, one back is the earlier of them. */
  stepFrom(playMs: number, marks: number): number {
    const index = this.marksAt(playMs) - 1
    const isBetween = marks < 0 && this.marks[index]?.playMs !== playMs
    return this.marks[Math.max(0, index + marks + Number(isBetween))]?.playMs ?? this.lengthMs
  }
}

/** When each event is played. The first mark opens the replay, and what lies between two close ones is slowed evenly. */
function playingTimes(events: JournalEvent[]): number[] {
  const markGapMs = Math.min(MARK_GAP_MS, MARK_GAPS_MS / events.filter(isMark).length)
  const times: number[] = []
  let mark: { index: number; ms: number } | undefined
  let [ms, before] = [0, 0]
  for (const [index, event] of events.entries()) {
    if (!isMoney(event)) {
      if (mark) ms += Math.min(Math.max(event.at - before, 0), LONGEST_GAP_MS)
      before = event.at
    }
    if (isMark(event)) {
      if (mark && ms - mark.ms < markGapMs) {
        const [fromMs, slowing] = [mark.ms, markGapMs / (ms - mark.ms || 1)]
        ms = fromMs + markGapMs
        for (let n = mark.index + 1; n < index; n++)
          times[n] = Math.min(ms, fromMs + ((times[n] ?? 0) - fromMs) * slowing)
      }
      mark = { index, ms }
    }
    times.push(ms)
  }
  // A receipt is written just before its step, and shows with it. A correction days later adds no time.
  for (const [index, event] of [...events.entries()].reverse())
    if (isMoney(event)) times[index] = times[index + 1] ?? ms
  return times
}

function isMoney({ fact }: JournalEvent): boolean {
  return fact.type === 'cost' || fact.type === 'fee'
}

function isMark({ fact }: JournalEvent): boolean {
  if (fact.type === 'step') return fact.kind !== 'answer' && fact.kind !== 'mark'
  if (fact.type === 'task-state') return fact.wait !== undefined || hasEnded(fact.state)
  if (fact.type === 'run-state') return fact.state === 'interrupted'
  return fact.type === 'task-opened' || fact.type === 'answered'
}

function countUpTo<Item>(sorted: Item[], limit: number, measure: (item: Item) => number): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (measure(sorted[middle] as Item) <= limit) low = middle + 1
    else high = middle
  }
  return low
}
