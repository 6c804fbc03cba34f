import { Refusal } from '../../../agents/domain/refusal.ts'
import type { RunView, TaskView } from '../../../agents/domain/run-view.ts'
import { hasEnded } from '../../../agents/domain/task-state.ts'
import type { Workbench } from '../../../agents/workbench.ts'
import { loadWithConsent } from '../consent.ts'
import { type CarryOptions, carryOn } from '../run/carry-on.ts'

interface RetryOptions extends CarryOptions {
  at?: string
  maxCost?: number
  trust?: boolean
}

interface ForkOptions extends RetryOptions {
  step?: number
  message?: string
  instructions?: string
  model?: string
  current?: boolean
}

export function forkCommand(runId: string, options: ForkOptions): Promise<void> {
  return carryOn(options, async (workbench) => {
    const { step, message, instructions, model, current, maxCost: capNano } = options
    const task = taskAt(workbench.runs.ownView(runId), options.at)
    if (current || (model && options.trust)) await agreeToTodaysTeam(workbench, runId, options)
    const stepSeq = step === undefined ? undefined : seqOfStep(task, step)
    return workbench.forks.fork({ taskId: task.id, stepSeq, message, instructions, model, current, capNano })
  })
}

export function retryCommand(runId: string, options: RetryOptions): Promise<void> {
  return carryOn(options, async (workbench) => {
    const failed = ({ state }: TaskView) => hasEnded(state) && state !== 'completed'
    const task = taskAt(workbench.runs.ownView(runId), options.at, failed)
    await agreeToTodaysTeam(workbench, runId, options)
    return workbench.forks.retry(task.id, options.maxCost)
  })
}

function taskAt(run: RunView, at = run.rootTaskId, isPreferred = (_: TaskView) => true): TaskView {
  const matches = Object.values(run.tasks).filter(({ id, agent }) => id === at || agent === at)
  const task = matches.findLast(isPreferred) ?? matches.at(-1)
  if (task) return task
  throw new Refusal('not-found', `"${at}" had no task in that run. These did: ${Object.keys(run.agents).join(', ')}.`)
}

function seqOfStep({ agent, steps }: TaskView, number: number): number {
  const step = steps[number - 1]
  if (step) return step.seq
  const list = steps.map(({ kind, label }, index) => `\n  ${index + 1}  ${kind} ${label}`).join('')
  throw new Refusal(
    'not-found',
    `The task of ${agent} has no step ${number}. ${list ? `It has:${list}` : 'It finished none.'}`,
  )
}

async function agreeToTodaysTeam(workbench: Workbench, runId: string, options: RetryOptions): Promise<void> {
  const { path } = workbench.runs.teamOf(runId)
  if (workbench.teams.peek(path)) await loadWithConsent(workbench, path, options.trust, options)
}
