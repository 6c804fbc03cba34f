import { BatchLists } from './batch-lists.ts'
import { addClaim, addSpend, NO_SPEND } from './cost.ts'
import type { EnvelopeHead, Facts, JournalEvent } from './events.ts'
import { type AgentActivity, type EdgeTraffic, edgeKey, type RunView, type Span, type TaskView } from './run-view.ts'
import { hasEnded, isPaused, type TaskState } from './task-state.ts'

const WORDS_KEPT = 160

export const EMPTY_RUN: RunView = {
  runId: '',
  teamId: '',
  contextId: '',
  caller: '',
  prompt: '',
  state: 'submitted',
  rootTaskId: '',
  startedAt: 0,
  activeAt: 0,
  halts: [],
  capNano: 0,
  spend: NO_SPEND,
  envelopes: 0,
  notes: [],
  tasks: {},
  agents: {},
  edges: {},
  cursor: 0,
}

/**
 * Turns a run's events into what is shown, for the live view, history and the command line alike. It changes nothing
 * that it is given, and a task, agent or edge that no event touched keeps its identity, so its subscriber stays asleep.
 */
export function reduceRun(before: RunView, events: Iterable<JournalEvent>): RunView {
  const run = { ...before, tasks: { ...before.tasks }, agents: { ...before.agents }, edges: { ...before.edges } }
  const lists = new BatchLists()
  for (const event of events) {
    if (event.seq <= run.cursor) continue
    run.cursor = event.seq
    applyToRun(run, lists, event)
    if (event.fact.type !== 'cost' && event.fact.type !== 'fee') run.activeAt = event.at
    const task = run.tasks[event.taskId]
    if (!task) continue
    applyToTask(run, lists, task, event)
    if (event.envelope) countTraffic(run, task, event.envelope)
  }
  return run
}

function applyToRun(run: RunView, lists: BatchLists, { fact, at, runId, taskId }: JournalEvent): void {
  switch (fact.type) {
    case 'run-started': {
      const { type: _, ...start } = fact
      Object.assign(run, start, { runId, rootTaskId: taskId, startedAt: at, state: 'working' })
      return
    }
    case 'run-state':
      Object.assign(run, { state: fact.state, capNano: fact.capNano, endedAt: hasEnded(fact.state) ? at : undefined })
      run.halts = closeLast(run.halts, at)
      if (fact.state !== 'working' && !hasEnded(fact.state))
        run.halts = [...run.halts, { from: fact.state === 'interrupted' ? run.activeAt : at, state: fact.state }]
      return
    case 'task-opened':
      openTask(run, lists, taskId, at, fact)
      return
    case 'note':
      run.notes = lists.plus(run.notes, { taskId, text: fact.text })
      return
    case 'fee':
      changeAgent(run, fact.payer, (agent) => ({ feesPaidNano: agent.feesPaidNano + fact.amountNano }))
      changeAgent(run, fact.earner, (agent) => ({ feesEarnedNano: agent.feesEarnedNano + fact.amountNano }))
  }
}

function openTask(run: RunView, lists: BatchLists, id: string, at: number, fact: Facts['task-opened']): void {
  const { agent, parentId, senders, via, request, files, reused } = fact
  const blank = { children: [], artifacts: [], draft: '', steps: [], answers: [], own: NO_SPEND, total: NO_SPEND }
  run.tasks[id] = {
    id,
    agent,
    parentId,
    senders,
    via,
    request,
    files,
    reused,
    state: 'submitted',
    openedAt: at,
    pauses: [],
    ...blank,
  }
  const parent = parentOf(run, parentId)
  if (parent) changeTask(run, parent, { children: lists.plus(parent.children, id) })
  const known = run.agents[agent] ?? { openTaskIds: [], tasks: 0, spend: NO_SPEND, feesPaidNano: 0, feesEarnedNano: 0 }
  const openTaskIds = lists.plus(known.openTaskIds, id)
  run.agents[agent] = { ...known, openTaskIds, latestTaskId: id, tasks: known.tasks + 1, words: '' }
}

function applyToTask(run: RunView, lists: BatchLists, task: TaskView, { fact, at, seq }: JournalEvent): void {
  switch (fact.type) {
    case 'task-state': {
      const ended = hasEnded(fact.state)
      const pauses = closeLast(task.pauses, at)
      changeTask(run, task, {
        pauses: isPaused(fact.state) ? [...pauses, { from: at, kind: fact.wait?.kind }] : pauses,
        state: fact.state,
        statusText: fact.text,
        wait: fact.wait,
        endedAt: ended ? at : undefined,
      })
      changeAgent(run, task.agent, ({ openTaskIds }) => ({
        latestTaskId: task.id,
        openTaskIds: ended ? lists.minus(openTaskIds, task.id) : openTaskIds,
      }))
      markEdges(run, task, fact.state)
      return
    }
    case 'chunk': {
      const { artifactId, name, text, data } = fact
      const artifacts = lists.withArtifact(task.artifacts, artifactId, (old) => {
        const kept = fact.append ? old : undefined
        return {
          artifactId,
          name: name ?? kept?.name,
          text: (kept?.text ?? '') + text,
          data: data ?? kept?.data,
          files: fact.files ? [...(kept?.files ?? []), ...fact.files] : kept?.files,
        }
      })
      changeTask(run, task, { artifacts })
      speak(run, task, fact)
      return
    }
    case 'draft':
      changeTask(run, task, { draft: (fact.append ? task.draft : '') + fact.text })
      speak(run, task, fact)
      return
    case 'step':
      if (fact.kind !== 'answer' && fact.kind !== 'mark')
        changeTask(run, task, { steps: lists.plus(task.steps, { ...fact, seq, endedAt: at }) })
      return
    case 'edited':
      changeTask(run, task, { request: fact.request })
      return
    case 'answered':
      changeTask(run, task, { answers: lists.plus(task.answers, fact), wait: undefined })
      return
    case 'claim':
      changeTask(run, task, { claims: addClaim(undefined, fact.spend) })
      changeAgent(run, fact.agent, (agent) => ({ claims: addClaim(agent.claims, fact.spend) }))
      return
    case 'cost':
      run.spend = addSpend(run.spend, fact.spend)
      changeAgent(run, fact.agent, (agent) => ({ spend: addSpend(agent.spend, fact.spend) }))
      changeTask(run, task, { own: addSpend(task.own, fact.spend) })
      for (let above = run.tasks[task.id]; above; above = parentOf(run, above.parentId)) {
        changeTask(run, above, { total: addSpend(above.total, fact.spend) })
      }
  }
}

function closeLast<Kind extends Span>(spans: Kind[], at: number): Kind[] {
  const last = spans.at(-1)
  return last && last.to === undefined ? spans.with(-1, { ...last, to: at }) : spans
}

function speak(run: RunView, task: TaskView, { append, text }: Facts['draft']): void {
  if (!text) return
  run.speakingTaskId = task.id
  changeAgent(run, task.agent, (agent) => ({
    latestTaskId: task.id,
    words: ((append && agent.latestTaskId === task.id ? agent.words : '') + text).slice(-WORDS_KEPT),
  }))
}

function countTraffic(run: RunView, task: TaskView, { from, to }: EnvelopeHead): void {
  run.envelopes += 1
  const outward = to === task.agent
  // A person's answer to a delegated task travels along no edge.
  if (!task.senders.includes(outward ? from : to)) return
  changeEdges(run, task, ({ sent, received }) => (outward ? { sent: sent + 1 } : { received: received + 1 }))
}

function markEdges(run: RunView, task: TaskView, state: TaskState): void {
  const isBeside = (id: string) => run.tasks[id]?.via === task.via && run.tasks[id]?.senders[0] === task.senders[0]
  const stillOpen = hasEnded(state) ? run.agents[task.agent]?.openTaskIds.find(isBeside) : undefined
  changeEdges(run, task, () => ({ state: run.tasks[stillOpen ?? '']?.state ?? state }))
}

function changeEdges(run: RunView, task: TaskView, change: (edge: EdgeTraffic) => Partial<EdgeTraffic>): void {
  for (const sender of task.senders) {
    const key = edgeKey(task.via, sender, task.agent)
    const edge = run.edges[key] ?? { sent: 0, received: 0, state: task.state }
    run.edges[key] = { ...edge, ...change(edge) }
  }
}

function parentOf(run: RunView, parentId: string | null): TaskView | undefined {
  return parentId === null ? undefined : run.tasks[parentId]
}

function changeTask(run: RunView, task: TaskView, change: Partial<TaskView>): void {
  run.tasks[task.id] = { ...task, ...change }
}

function changeAgent(run: RunView, id: string, change: (agent: AgentActivity) => Partial<AgentActivity>): void {
  const agent = run.agents[id]
  if (agent) run.agents[id] = { ...agent, ...change(agent) }
}
