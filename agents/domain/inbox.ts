import { isJsonObject } from './a2a.ts'
import { messageOf } from './refusal.ts'
import { callerNameOf } from './serving.ts'
import type { RunState, Wait } from './task-state.ts'

export const INTERRUPTED = {
  kind: 'interrupted',
  question: 'The program that ran this was closed. Finished steps are kept, and are not paid for again.',
} as const

export type Need = Wait | typeof INTERRUPTED

/** Something that waits, with all that it takes to show and answer it whichever team is open. */
export interface InboxItem {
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
  wait: Need
}

export type ItemOf<Kind extends Need['kind']> = InboxItem & { wait: { kind: Kind } }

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

export function needs<Kind extends Need['kind']>(item: InboxItem, kind: Kind): item is ItemOf<Kind> {
  return item.wait.kind === kind
}

/** "Drafter needs your approval". */
export function headlineOf({ agentName, caller, remote, wait }: InboxItem): string {
  switch (wait.kind) {
    case 'question':
      return `${agentName} asks ${callerNameOf(caller) ?? ''}`.trimEnd()
    case 'approval':
      if (wait.held) return wait.question
      return wait.tool ? `${agentName} wants to use ${wait.tool}` : `${agentName} needs your approval`
    case 'credential':
      return `${agentName} needs a ${remote ? 'token' : 'key'}`
    case 'funds':
      return `${agentName} is short of funds`
    case 'interrupted':
      return `${agentName} was interrupted`
  }
}

/** Says where a credential will be sent. A tool server's secret has no such address, and its question names it. */
export function credentialLabel({ remote, wait }: ItemOf<'credential'>): string {
  const origin = wait.origin.replace(/^key:/, '')
  return /^https?:/.test(origin) ? `${remote ? 'Token' : 'Key'} for ${origin}` : 'Secret'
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

type Approval = Extract<Wait, { kind: 'approval' }>

export function takesJson({ tool, json }: Approval): boolean {
  return tool !== undefined || json === true
}

/** Why this text cannot stand in place of what awaits approval. */
export function editProblem(wait: Approval, edit: string): string | undefined {
  if (wait.fixed) return 'This output has both words and data that later stages read. Approve or refuse it as it is.'
  if (!takesJson(wait)) return undefined
  try {
    const value: unknown = JSON.parse(edit)
    return wait.tool && !isJsonObject(value) ? 'The arguments must be a JSON object, in { and }.' : undefined
  } catch (error) {
    return `This is not valid JSON: ${messageOf(error).replace(' is not valid JSON', '')}.`
  }
}

/** What an edit starts from. */
export function editableText(wait: Approval): string {
  const isJson = takesJson(wait) && !editProblem(wait, wait.output)
  return isJson ? JSON.stringify(JSON.parse(wait.output), null, 2) : wait.output
}

/** Each argument of a tool call as a person reads it: a string as itself, anything else as JSON. */
export function argumentLines(wait: Approval): [name: string, text: string][] {
  if (editProblem(wait, wait.output)) return [['arguments', wait.output]]
  return Object.entries(JSON.parse(wait.output)).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  ])
}
