import { randomUUID } from 'node:crypto'
import type { Fact } from '../domain/events.ts'
import type { Fork, ForkOrigin, ForkPoint } from '../domain/fork.ts'
import { editProblem } from '../domain/inbox.ts'
import { editable, withEdit } from '../domain/part-edits.ts'
import { Refusal } from '../domain/refusal.ts'
import { EMPTY_RUN, reduceRun } from '../domain/run-reducer.ts'
import { hasEnded } from '../domain/task-state.ts'
import { agentIn, modelOf, type Team, USER } from '../domain/team.ts'
import type { LoadedTeam } from '../domain/team-file.ts'
import { resolveModel } from '../models/resolve-model.ts'
import type { Journal } from '../store/journal.ts'
import type { SettingsTable } from '../store/settings.ts'
import type { Store } from '../store/store.ts'
import type { Exchange } from '../tasks/exchange.ts'
import type { Lifecycle } from '../tasks/lifecycle.ts'
import type { RunTable } from '../tasks/run-table.ts'
import type { TaskRecord, TaskTable } from '../tasks/task-table.ts'
import type { TeamLibrary } from '../teams/team-library.ts'
import type { TeamVersions } from '../teams/team-versions.ts'
import { withAgentChanged, withSettingsOf } from './changed-team.ts'
import { type Branch, type Parting, planFork } from './plan.ts'
import { takeOver } from './take-over.ts'

interface Parts {
  store: Store
  journal: Journal
  lifecycle: Lifecycle
  exchange: Exchange
  runs: RunTable
  tasks: TaskTable
  teams: TeamLibrary
  versions: TeamVersions
  settings: SettingsTable
}

/** New runs that start from what an earlier one did. The earlier run stays as it is. */
export class Forks {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  pointAt(taskId: string): ForkPoint {
    const task = this.#parts.tasks.get(taskId)
    const then = this.#teamOf(task)
    const agent = agentIn(then.team, task.agent)
    const { defaultModel } = this.#parts.settings.get()
    const spec = agent.url || agent.page ? 'none' : modelOf(then.team, agent)
    const { text, json } = editable(task.message.parts)
    const models = Object.entries({ ...(defaultModel && { default: defaultModel }), ...this.#modelsFor(then) })
    return {
      message: text,
      json,
      instructions: agent.instructions ?? '',
      model: spec === 'none' ? null : ((spec === 'default' ? defaultModel : spec)?.id ?? 'default'),
      models: models.map(([name, { id }]) => ({ name, id })),
    }
  }

  /** Returns the new run's id. */
  async fork(fork: Fork): Promise<string> {
    const { stepSeq, message } = fork
    if (stepSeq !== undefined && message !== undefined) {
      throw new Refusal(
        'bad-input',
        'The steps before that one rest on the old message. To change it, fork at the start of the task.',
      )
    }
    return this.#start(fork, 'fork', ({ steps }) => {
      if (stepSeq === undefined) return 'start'
      const step = steps.find(({ seq }) => seq === stepSeq)
      if (!step) throw new Refusal('not-found', `Task ${fork.taskId} has no such step.`)
      return step
    })
  }

  async retry(taskId: string, capNano?: number): Promise<string> {
    const { agent, state } = this.#parts.tasks.get(taskId)
    if (!hasEnded(state) || state === 'completed') {
      throw new Refusal(
        'bad-input',
        `The task of ${agent} is ${state}, so there is no failure to retry. Fork it instead.`,
      )
    }
    return this.#start({ taskId, capNano, current: true }, 'retry', () => 'failure')
  }

  async #start(fork: Fork, kind: ForkOrigin['kind'], partingIn: (branch: Branch) => Parting): Promise<string> {
    const { store, journal, exchange, runs, tasks } = this.#parts
    const target = tasks.get(fork.taskId)
    const loaded = this.#changedTeam(target, fork)
    const source = reduceRun(EMPTY_RUN, journal.events(target.runId))
    const branches = this.#branchesOf(target.runId)
    const path: Branch[] = []
    for (let at = branches.get(target.taskId); at; at = branches.get(at.task.parentId ?? '')) path.unshift(at)
    const [root, parted] = [path[0], path.at(-1)]
    if (!root || !parted) throw new Error(`Run ${target.runId} has lost its tasks`)
    if (fork.message !== undefined) parted.task.message = { ...target.message, parts: edited(target, fork.message) }
    const ids = path.map(({ task }) => task.taskId)
    const plan = planFork(root, ids, partingIn(parted), loaded.team)

    const { agent, contextId, caller, inherits, openedSeq, message } = root.task
    const changed = (['message', 'instructions', 'model'] as const).filter((field) => fork[field] !== undefined)
    const { runId } = exchange.startFrom(
      {
        loaded,
        agent,
        caller: USER,
        message: { messageId: randomUUID(), role: 'ROLE_USER', parts: message.parts },
        capNano: fork.capNano ?? (fork.current ? undefined : runs.get(target.runId).capNano),
        inherits: [...inherits, { contextId, caller, beforeSeq: openedSeq }],
        forkOf: { runId: target.runId, taskId: target.taskId, agent: target.agent, kind, changed },
      },
      (run, first) => takeOver(this.#parts, plan, { run, team: loaded.team, root: first, source }),
    )
    await store.committed()
    return runId
  }

  #teamOf({ runId }: TaskRecord): LoadedTeam {
    return this.#parts.versions.load(this.#parts.runs.get(runId).teamHash)
  }

  #changedTeam(target: TaskRecord, fork: Fork): LoadedTeam {
    const { teams, settings } = this.#parts
    const then = this.#teamOf(target)
    const isStillThere = fork.current && teams.peek(then.path)?.id === then.id
    const base = isStillThere ? withSettingsOf(teams.load(then.path).team, then.team) : then.team
    const loaded = { ...then, team: withAgentChanged(base, target.agent, fork, this.#modelsFor(then)) }
    if (fork.model !== undefined) resolveModel(loaded, target.agent, settings)
    return loaded
  }

  /** Today's too, where the file may run as it is: one that awaits consent offers none. */
  #modelsFor(then: LoadedTeam): Team['models'] {
    try {
      return { ...then.team.models, ...this.#parts.teams.load(then.path).team.models }
    } catch (error) {
      if (error instanceof Refusal) return then.team.models
      throw error
    }
  }

  #branchesOf(runId: string): Map<string, Branch> {
    const { store, tasks } = this.#parts
    const branches = new Map<string, Branch>()
    for (const task of tasks.where('run_id = ? order by opened_seq', runId)) {
      const branch = { task, steps: [], children: [] }
      branches.set(task.taskId, branch)
      branches.get(task.parentId ?? '')?.children.push(branch)
    }
    const steps = store.sql<{ seq: number; taskId: string; key: string | null; fact: string }>(
      `select seq, task_id as taskId, step_key as key, fact from journal where run_id = ?
       and iif(step_key is null, fact ->> 'type' = 'answered', fact ->> 'type' != 'wire') order by seq`,
    )
    let answered: Fact | undefined
    for (const { seq, taskId, key, fact } of steps.all(runId)) {
      if (key) branches.get(taskId)?.steps.push({ seq, key, fact: JSON.parse(fact), answered })
      // An answer is written just before its step.
      answered = key ? undefined : JSON.parse(fact)
    }
    return branches
  }
}

function edited({ message: { parts } }: TaskRecord, edit: string) {
  const { text, json } = editable(parts)
  const problem = edit.trim()
    ? editProblem({ kind: 'approval', question: '', output: text, json }, edit)
    : 'The message is empty. Write something.'
  if (problem) throw new Refusal('bad-input', problem)
  return withEdit(parts, edit, json)
}
