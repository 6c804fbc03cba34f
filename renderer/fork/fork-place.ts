import type { RunView, TaskView } from '../../agents/domain/run-view.ts'
import type { Recording } from '../replay/recording.ts'

/** Where a fork parts from its run. Without `stepSeq`, the task starts over. */
export interface ForkPlace {
  runId: string
  taskId: string
  stepSeq?: number
}

/** The next work after a moment of a replay: the selected task's, else that of the last mark's task, else anyone's. */
export function placeAt(recording: Recording, playMs: number, selectedTaskId: string | null): ForkPlace {
  const { runId, tasks, rootTaskId } = recording.whole
  const view = recording.viewAt(playMs)
  const reached = recording.marksAt(playMs)
  const nextStep = (taskId: string) => tasks[taskId]?.steps.find(({ seq }) => seq > view.cursor)
  const placeIn = (taskId: string): ForkPlace => {
    const hasBegun = Boolean(view.tasks[taskId]?.steps.length || view.tasks[taskId]?.children.length)
    return { runId, taskId, stepSeq: hasBegun ? nextStep(taskId)?.seq : undefined }
  }
  if (selectedTaskId !== null && view.tasks[selectedTaskId]) return placeIn(selectedTaskId)
  const last = recording.marks[reached - 1]?.event
  const next = recording.marks
    .slice(reached)
    .find(({ event: { fact } }) => fact.type === 'step' || fact.type === 'task-opened')?.event
  const lastWorked = recording.marks.findLast(({ event }) => event.fact.type === 'step')?.event
  const event = last?.fact.type === 'task-opened' ? last : (next ?? lastWorked)
  return placeIn(event?.taskId ?? rootTaskId)
}

/** The agents of the tasks above this one, nearest first, which hear its new result. */
export function agentsAbove({ tasks }: RunView, task: TaskView): string[] {
  const agents = new Set<string>()
  for (
    let below = task, above = tasks[task.parentId ?? ''];
    above;
    below = above, above = tasks[above.parentId ?? '']
  ) {
    // An agent has said its piece before its pipeline begins.
    if (below.via === 'connection') agents.add(above.agent)
  }
  return [...agents]
}
