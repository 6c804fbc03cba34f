import type { Json } from '../domain/a2a.ts'
import type { Refusal } from '../domain/refusal.ts'
import { untilAborted } from '../net/until-aborted.ts'
import type { Activation } from '../tasks/activation.ts'
import type { OpenPage } from './open-page.ts'
import type { PageWire } from './page-wire.ts'

/** A time in which the page has been given something to do, and has not yet answered. */
export interface Shift {
  signal: AbortSignal
  fail(refusal: Refusal): void
}

/** One of our tasks at a page. It is kept in memory, through the task's pauses: what it knows ends with the page. */
export class PageTask {
  readonly page: OpenPage
  readonly wire: PageWire
  /** The latest. Its signal is aborted while the task is paused. */
  activation: Activation
  /** What the page calls it: the id of its own A2A task, or of the tool call. */
  idInPage: string | undefined
  shift: Shift | undefined
  /** Tells the page to give up what it still has open. */
  recall: (() => void) | undefined
  /** What the lent model's provider wants back with a turn, by the id of its first call. The page is not shown it. */
  readonly carried = new Map<string, Json>()

  constructor(page: OpenPage, wire: PageWire, activation: Activation) {
    this.page = page
    this.wire = wire
    this.activation = activation
  }

  /** The page may use a lent model while `perform` goes on, and at no other time. */
  async working<Result>(signal: AbortSignal, perform: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const end = new AbortController()
    const shift = {
      signal: AbortSignal.any([signal, this.page.signal, end.signal]),
      fail: (refusal: Refusal) => end.abort(refusal),
    }
    shift.signal.throwIfAborted()
    this.shift = shift
    try {
      return await untilAborted(perform(shift.signal), shift.signal)
    } finally {
      this.shift = undefined
      end.abort()
    }
  }
}
