import { type Basis, NO_SPEND, weakest } from './cost.ts'
import { agentFigures, runFigures, taskFigures, type WorkFigures } from './run-figures.ts'
import { outputText, type RunView, type TaskView } from './run-view.ts'

/** B less A. A figure is null where either side's is not known. */
export interface Difference {
  workMs: number
  tokens: number | null
  costNano: number | null
  basis: Basis
}

/** A side is missing where the agent had no part in that run. */
export interface FiguresPair {
  a?: WorkFigures
  b?: WorkFigures
  /** Null where either side reused work: what was not done again is no saving. */
  difference: Difference | null
}

export interface TaskPair {
  depth: number
  a?: TaskView & { figures: WorkFigures }
  b?: TaskView & { figures: WorkFigures }
  /** Of a task that is in both. */
  changed: ('agent' | 'message' | 'state' | 'output')[]
}

export interface RunComparison {
  answers: { a: string; b: string }
  /** Both delegation trees as one, parents before their children. */
  tasks: TaskPair[]
  agents: (FiguresPair & { agent: string })[]
  total: FiguresPair
}

export function compareRunViews(a: RunView, b: RunView): RunComparison {
  const [agentsA, agentsB] = [agentFigures(a), agentFigures(b)]
  const agents = [...new Set([...agentsA.keys(), ...agentsB.keys()])]
  return {
    answers: { a: answerOf(a), b: answerOf(b) },
    tasks: alignTrees(a, b),
    agents: agents.map((agent) => ({ agent, ...pairOf(agentsA.get(agent), agentsB.get(agent)) })),
    total: pairOf(runFigures(a), runFigures(b)),
  }
}

/** Null for a remote agent, and where calls were made that reported none. */
export function tokensOf({ spend, claims }: WorkFigures): number | null {
  const tokens = spend.inputTokens + spend.outputTokens
  return claims || (spend.basis === 'unknown' && tokens === 0) ? null : tokens
}

/** A task's output, with a line for each file, since a file that differs is a different answer. */
export function answerText(task: TaskView | undefined): string {
  if (!task) return ''
  const files = task.artifacts.flatMap((artifact) => artifact.files ?? [])
  const lines = files.map(({ name, url }) => `File: ${name} (${url.slice(-8)})`)
  return [outputText(task), ...lines].filter(Boolean).join('\n')
}

const answerOf = (run: RunView) => answerText(run.tasks[run.rootTaskId])

const ABSENT: WorkFigures = { workMs: 0, spend: NO_SPEND, reused: 'none' }

function pairOf(a: WorkFigures | undefined, b: WorkFigures | undefined): FiguresPair {
  const [from, to] = [a ?? ABSENT, b ?? ABSENT]
  if (from.reused !== 'none' || to.reused !== 'none') return { a, b, difference: null }
  const basis = from.claims || to.claims ? 'unknown' : weakest(from.spend.basis, to.spend.basis)
  const [tokensFrom, tokensTo] = [tokensOf(from), tokensOf(to)]
  const difference = {
    workMs: to.workMs - from.workMs,
    tokens: tokensFrom === null || tokensTo === null ? null : tokensTo - tokensFrom,
    costNano: basis === 'unknown' ? null : to.spend.costNano - from.spend.costNano,
    basis,
  }
  return { a, b, difference }
}

function alignTrees(runA: RunView, runB: RunView): TaskPair[] {
  const pairs: TaskPair[] = []
  const childrenOf = (run: RunView, task?: TaskView) => task?.children.flatMap((id) => run.tasks[id] ?? []) ?? []
  const side = (run: RunView, task?: TaskView) => task && { ...task, figures: taskFigures(run, task) }
  const visit = (a: TaskView | undefined, b: TaskView | undefined, depth: number) => {
    pairs.push({ depth, a: side(runA, a), b: side(runB, b), changed: a && b ? changesOf(a, b) : [] })
    for (const [left, right] of match(childrenOf(runA, a), childrenOf(runB, b))) visit(left, right, depth + 1)
  }
  const [rootA, rootB] = [runA.tasks[runA.rootTaskId], runB.tasks[runB.rootTaskId]]
  if (rootA || rootB) visit(rootA, rootB, 0)
  return pairs
}

/** Siblings pair up by agent and message first, whatever their order, and those that are left by agent alone. */
function match(inA: TaskView[], inB: TaskView[]): [TaskView | undefined, TaskView | undefined][] {
  const partners = new Map<TaskView, TaskView>()
  const unmatched = new Set(inB)
  for (const keyOf of [(task: TaskView) => `${task.agent} ${task.request}`, (task: TaskView) => task.agent]) {
    const waiting = Map.groupBy([...unmatched].reverse(), keyOf)
    for (const task of inA) {
      const partner = partners.has(task) ? undefined : waiting.get(keyOf(task))?.pop()
      if (partner && unmatched.delete(partner)) partners.set(task, partner)
    }
  }
  return [
    ...inA.map((task): [TaskView, TaskView | undefined] => [task, partners.get(task)]),
    ...[...unmatched].map((task): [undefined, TaskView] => [undefined, task]),
  ]
}

function changesOf(a: TaskView, b: TaskView): TaskPair['changed'] {
  const changes = {
    agent: a.agent !== b.agent,
    message: a.request !== b.request,
    state: a.state !== b.state,
    output: answerText(a) !== answerText(b),
  }
  return (['agent', 'message', 'state', 'output'] as const).filter((what) => changes[what])
}
