import { isJsonObject, type Json } from '../../agents/domain/a2a.ts'
import { outputText, type RunView, type TaskView } from '../../agents/domain/run-view.ts'
import { hasEnded, isPaused, type RunState } from '../../agents/domain/task-state.ts'
import { countOf } from '../run/wording.ts'
import { formatDuration } from '../ui/duration.ts'

const WORDS_SHOWN = 90

export interface NodeStatus {
  state: RunState | 'idle'
  /** Replaces the state's own name. */
  label?: string
  words: string
  /** The words are still arriving, so their end matters more than their start. */
  streaming: boolean
  /** It waits for a person itself, and not just for agents that do. */
  needsUser?: boolean
}

const WAIT_LABELS = {
  question: 'Needs your answer',
  approval: 'Needs your approval',
  funds: 'Needs funds',
  credential: 'Needs a credential',
}

/** The state that colours a node's border. It is asked for on every frame, so it builds nothing. */
export function nodeMood(run: RunView | null, id: string): NodeStatus['state'] | 'needs-user' {
  const activity = run?.agents[id]
  if (!activity) return 'idle'
  let isWorking = false
  for (const taskId of activity.openTaskIds) {
    const task = run.tasks[taskId]
    if (task?.wait && isPaused(task.state)) return 'needs-user'
    isWorking ||= task?.state === 'working'
  }
  const [oldest] = activity.openTaskIds
  if (oldest && run.state === 'interrupted') return 'interrupted'
  return isWorking ? 'working' : (run.tasks[oldest ?? activity.latestTaskId]?.state ?? 'idle')
}

/** What an agent's node says about all its tasks in a run. Whatever needs the user comes first. */
export function nodeStatus(run: RunView | null, id: string): NodeStatus {
  const activity = run?.agents[id]
  const latest = activity && run.tasks[activity.latestTaskId]
  if (!latest) return status('idle', undefined, '')
  const open = activity.openTaskIds.flatMap((taskId) => run.tasks[taskId] ?? [])
  if (open.length === 0) return endedStatus(latest, activity.tasks, activity.words)

  const waiting = open.filter((task) => task.wait && isPaused(task.state))
  const [first] = waiting
  if (first?.wait) {
    const held = first.wait.kind === 'approval' && first.wait.held
    const label =
      (held ? 'Message held for you' : WAIT_LABELS[first.wait.kind]) +
      (waiting.length > 1 ? ` · ${waiting.length}` : '')
    const words = first.wait.kind === 'approval' ? first.wait.output : first.wait.question
    return { ...status(first.state, label, words), needsUser: true }
  }
  if (run.state === 'interrupted') return status('interrupted', undefined, activity.words)

  const awaited = open
    .flatMap((task) => task.children.flatMap((childId) => run.tasks[childId] ?? []))
    .filter((child) => !hasEnded(child.state))
  const state = open.some((task) => task.state === 'working') ? 'working' : (open[0]?.state ?? 'working')
  if (awaited.length > 0) return status(state, `Waiting on ${awaited.length}`, awaitedWords(awaited, latest))
  const label = state === 'working' && open.length > 1 ? `Working on ${open.length}` : undefined
  if (!activity.words) return status(state, label, latest.request)
  return { state, label, words: activity.words.slice(-WORDS_SHOWN), streaming: state === 'working' }
}

function awaitedWords(awaited: TaskView[], task: TaskView): string {
  const asked = awaited.findLast((child) => child.via === 'connection')
  return asked ? `Asked: ${asked.request}` : task.request
}

function endedStatus(task: TaskView, tasks: number, words: string): NodeStatus {
  if (task.state !== 'completed') return status(task.state, undefined, task.statusText ?? words)
  if (task.reused)
    return status('completed', tasks > 1 ? `${tasks} tasks · last reused` : 'Reused · free', summaryOf(task))
  const reused = task.steps.filter((step) => step.reused).length
  const ofOne =
    reused > 0 ? `${countOf(reused, 'step')} reused` : formatDuration((task.endedAt ?? task.openedAt) - task.openedAt)
  const detail = tasks > 1 ? `${tasks} tasks` : ofOne
  return status('completed', `Completed · ${detail}`, summaryOf(task) || words)
}

/** An answer that is only data reads better as its fields than as JSON. */
function summaryOf(task: TaskView): string {
  const [{ text, data } = { text: '', data: undefined }] = task.artifacts
  if (text || !isJsonObject(data)) return outputText(task)
  const spell = (value: Json) => (Array.isArray(value) ? value.length : isJsonObject(value) ? '…' : value)
  return Object.entries(data)
    .map(([name, value]) => `${name}: ${spell(value)}`)
    .join(' · ')
}

function status(state: NodeStatus['state'], label: string | undefined, words: string): NodeStatus {
  return { state, label, words: words.slice(0, WORDS_SHOWN), streaming: false }
}
