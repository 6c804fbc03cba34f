import { isJsonObject, type JsonObject } from './a2a.ts'
import { messageOf, Refusal } from './refusal.ts'
import { callerNameOf } from './serving.ts'
import type { RunState, Wait } from './task-state.ts'

export type Need = Wait | { kind: 'interrupted'; question: string }

/** Something that waits, with all that it takes to show and answer it whichever team is open. */
export interface InboxItem<Kind extends Need['kind'] = Need['kind']> {
  taskId: string
  /** How many answers the task has had. It tells this wait from the task's next one. */
  turn: number
  runId: string
  teamId: string
  teamName: string
  teamPath: string
  agent: string
  agentName: string
  /** The agent is another program's, so its credential is a token. */
  remote: boolean
  caller: string
  /** The start of the run's prompt. */
  prompt: string
  capNano: number
  since: number
  wait: Extract<Need, { kind: Kind }>
}

/** Who is expected to answer: the person at the workbench, or the outside callers whose runs ask. */
export type Audience = 'owner' | 'callers'
export type InboxCounts = Record<Audience, number>

/** An outside caller's run. */
export interface Call {
  runId: string
  caller: string
  agent: string
  prompt: string
  startedAt: number
  state: RunState
  /** What it wants of the owner. */
  needs: Wait['kind'] | null
}

export function audienceOf(caller: string, wait: Need): Audience {
  return wait.kind === 'question' && callerNameOf(caller) !== undefined ? 'callers' : 'owner'
}

export function needs<Kind extends Need['kind']>(item: InboxItem, kind: Kind): item is InboxItem<Kind> {
  return item.wait.kind === kind
}

/** "Drafter needs your approval". */
export function headlineOf({ agentName, caller, remote, wait }: InboxItem): string {
  switch (wait.kind) {
    case 'question':
      return `${agentName} asks ${callerNameOf(caller) ?? ''}`.trimEnd()
    case 'approval':
      return wait.tool ? `${agentName} wants to use ${wait.tool}` : `${agentName} needs your approval`
    case 'credential':
      return `${agentName} needs a ${remote ? 'token' : 'key'}`
    case 'funds':
      return `${agentName} is short of funds`
    case 'interrupted':
      return `${agentName} was interrupted`
  }
}

/** Differs for each thing that a task waits for in its life. */
export function waitKey({ taskId, turn }: InboxItem): string {
  return `${taskId}/${turn}`
}

/** Of one run's items, those that lack the same key or the same money become one, which asks for enough for them all. */
export function mergeShared(items: InboxItem[]): Map<string, InboxItem> {
  const merged = new Map<string, InboxItem>()
  for (const item of items) {
    const { wait } = item
    if (wait.kind !== 'funds') {
      merged.set(wait.kind === 'credential' ? wait.origin : `${wait.kind}:${waitKey(item)}`, item)
      continue
    }
    const { shortfall } = wait
    const key = shortfall.scope === 'wallet' ? `wallet:${shortfall.agent}` : shortfall.scope
    const before = merged.get(key)?.wait
    const neededNano = shortfall.neededNano + (before?.kind === 'funds' ? before.shortfall.neededNano : 0)
    merged.set(key, { ...item, wait: { ...wait, shortfall: { ...shortfall, neededNano } } })
  }
  return merged
}

/** The limit to offer where `neededNano` is lacking: the next whole dollar that is enough. */
export function suggestedNano(nowNano: number, neededNano: number): number {
  return Math.ceil((nowNano + neededNano) / 1e9) * 1e9
}

/** A tool call's arguments, from the JSON that awaits approval or from an edit of it. */
export function readArguments(json: string): JsonObject | Refusal {
  try {
    const value: unknown = JSON.parse(json)
    return isJsonObject(value) ? value : new Refusal('bad-input', 'The arguments must be a JSON object, in { and }.')
  } catch (error) {
    return new Refusal('bad-input', `This is not valid JSON: ${messageOf(error)}.`)
  }
}

/** Each argument as a person reads it: a string as itself, anything else as JSON. */
export function argumentLines(json: string): [name: string, text: string][] {
  const values = readArguments(json)
  if (values instanceof Refusal) return [['arguments', json]]
  return Object.entries(values).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  ])
}
