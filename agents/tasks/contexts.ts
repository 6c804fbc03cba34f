import { v5 as derivedId } from 'uuid'
import { timeOrderedId } from '../store/ids.ts'

/** A context that a fork remembers, as it was before the forked run began. */
export interface Inherited {
  contextId: string
  caller: string
  beforeSeq: number
}

export interface Context {
  contextId: string
  /** Oldest first. A fork has a context of its own, so that it and its run can each be carried on. */
  inherits: Inherited[]
}

/** The one context that a task's agent keeps with a delegate for as long as its own lasts. */
export function contextWith(sender: Context & { agent: string }, delegate: string): Context {
  const derive = (contextId: string) => derivedId(`${contextId}/${sender.agent}/${delegate}`, derivedId.URL)
  return {
    contextId: derive(sender.contextId),
    inherits: sender.inherits.map((earlier) => ({ ...earlier, contextId: derive(earlier.contextId) })),
  }
}

export function freshContext(): Context {
  return { contextId: timeOrderedId(), inherits: [] }
}
