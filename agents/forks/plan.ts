import type { Fact } from '../domain/events.ts'
import { hasEnded } from '../domain/task-state.ts'
import { stagesAfter, type Team } from '../domain/team.ts'
import type { TaskRecord } from '../tasks/task-table.ts'

interface StoredStep {
  seq: number
  key: string
  fact: Fact
  /** For a person's answer: the question and the words, as they are shown. */
  answered?: Fact
}

/** A task of the forked run, with all that it did. */
export interface Branch {
  task: TaskRecord
  steps: StoredStep[]
  children: Branch[]
}

/** What a fork takes over of a task. One that is not `whole` goes on from these steps, as after a crash. */
export interface Kept extends Branch {
  whole: boolean
  children: Kept[]
}

/** Where the fork parts from a task: at its start, at one of its steps, or wherever it went wrong. */
export type Parting = 'start' | 'failure' | StoredStep

/** A step or a child that is done again. `seq` is when it had ended; `stage`, its agent if it is a pipeline's. */
interface Cut {
  key: string
  seq: number
  stage?: string
}

/** Keeps all that did not depend on the parting. `path` is the ids of the tasks from the root to the one that parts. */
export function planFork(root: Branch, path: readonly string[], parting: Parting, team: Team): Kept {
  const goOn = (branch: Branch): Kept => {
    const { task, steps, children } = branch
    const here = task.taskId === path.at(-1) ? parting : 'failure'
    // A remote agent's steps name its task over there, which belongs to the forked run.
    const isRemote = team.agents[task.agent]?.url !== undefined
    if (here === 'start' || isRemote || failedAtOnce(branch)) return { task, whole: false, steps: [], children: [] }

    const lastActSeq = lastActOf(branch)
    const isUnheard = (child: Branch) => child.task.changedSeq > lastActSeq
    const redone = children.filter(
      (child) => path.includes(child.task.taskId) || (wentWrong(task) && wentWrong(child.task) && isUnheard(child)),
    )
    const cuts = [...redone.map(cutOf), ...faultyStep(branch, lastActSeq), ...(here === 'failure' ? [] : [here])]
    const tests = cuts.map((cut) => independenceOf(cut, team))
    const isKept = (key: string, seq: number, stage?: string) => tests.every((test) => test(key, seq, stage))
    return {
      task,
      whole: false,
      steps: steps.filter(({ key, seq }) => isKept(key, seq)),
      children: children.flatMap((child) => {
        const { key, stage } = cutOf(child)
        if (redone.includes(child)) return isDroppedBy(here, child, team) ? [] : goOn(child)
        if (!isKept(key, child.task.openedSeq, stage)) return []
        const wasCutShort = !hasEnded(child.task.state) || (child.task.state === 'canceled' && isUnheard(child))
        return wasCutShort ? goOn(child) : whole(child)
      }),
    }
  }
  return goOn(root)
}

function whole({ task, steps, children }: Branch): Kept {
  return { task, whole: true, steps, children: children.map(whole) }
}

function wentWrong({ state }: TaskRecord): boolean {
  return state === 'failed' || state === 'rejected'
}

/** It has only marks to show, such as the list of a tool server that was down. */
function failedAtOnce({ task, steps, children }: Branch): boolean {
  return (
    wentWrong(task) && children.length === 0 && steps.every(({ fact }) => fact.type !== 'step' || fact.kind === 'mark')
  )
}

/** When the task last finished a step or sent a task. It has acted on nothing that ended after that. */
function lastActOf({ steps, children }: Branch): number {
  return Math.max(steps.at(-1)?.seq ?? 0, children.at(-1)?.task.openedSeq ?? 0)
}

/** A step that is on record and yet was the end of its task: a cut-off answer, a refusal, a skill's failed call. */
function faultyStep({ task, steps }: Branch, lastActSeq: number): Cut[] {
  const last = steps.at(-1)
  if (!wentWrong(task) || last?.seq !== lastActSeq || last.fact.type !== 'step') return []
  const { kind } = last.fact
  const isModelsCall = last.key.startsWith('turn-')
  return kind === 'model' || (!isModelsCall && (kind === 'tool' || task.state === 'rejected')) ? [last] : []
}

function cutOf({ task }: Branch): Cut {
  const seq = hasEnded(task.state) ? task.changedSeq : Number.POSITIVE_INFINITY
  return { key: task.stepKey ?? '', seq, stage: task.via === 'then' ? task.agent : undefined }
}

function isDroppedBy(here: Parting, child: Branch, team: Team): boolean {
  const { key, stage } = cutOf(child)
  return typeof here === 'object' && !independenceOf(here, team)(key, child.task.openedSeq, stage)
}

/** Tells whether a step that ended at `seq`, or a child that was sent then, owed nothing to the cut. */
function independenceOf(cut: Cut, team: Team): (key: string, seq: number, stage?: string) => boolean {
  const following = stagesAfter(team, cut.stage ?? '')
  // The calls of one turn are all decided before any of them ends.
  const siblings = /^turn-\d+\/call-/.exec(cut.key)?.[0]
  return (key, seq, stage) => {
    if (key === cut.key || key.startsWith(`${cut.key}/`)) return false
    if (stage !== undefined && cut.stage !== undefined) return !following.has(stage)
    return seq < cut.seq || (siblings !== undefined && key.startsWith(siblings))
  }
}
