import type { Fork, ForkPoint } from '../../agents/domain/fork.ts'
import { editProblem } from '../../agents/domain/inbox.ts'
import { PROVIDERS } from '../../agents/domain/model-spec.ts'

/** Choices of model that are no name of one. A name has no space in it. */
export const SAME_MODEL = ' same'
export const OTHER_MODEL = ' other'

/** What the fork dialog's fields hold. */
export interface ForkDraft {
  stepSeq?: number
  message: string
  instructions: string
  model: string
  otherModel: string
  current: boolean
}

export function draftOf({ message, instructions }: ForkPoint, stepSeq?: number): ForkDraft {
  return { stepSeq, message, instructions, model: SAME_MODEL, otherModel: '', current: false }
}

export function draftProblems(draft: ForkDraft, point: ForkPoint): { message?: string; model?: string } {
  const { message, model } = forkOf('', draft, point)
  const isSpelt = PROVIDERS.some((name) => model?.startsWith(`${name}/`) && model.length > name.length + 1)
  return {
    message: message === undefined ? undefined : messageProblem(message, point),
    model:
      draft.model === OTHER_MODEL && !isSpelt ? `Write provider/id, with one of ${PROVIDERS.join(', ')}.` : undefined,
  }
}

function messageProblem(message: string, { json }: ForkPoint): string | undefined {
  if (!message.trim()) return 'The message is empty. Write what the agent is to do.'
  return editProblem({ kind: 'approval', question: '', output: '', json }, message)
}

/** Only what differs is sent, so that the fork can say what was changed. */
export function forkOf(taskId: string, draft: ForkDraft, point: ForkPoint): Fork {
  const { stepSeq, message, instructions, model, otherModel, current } = draft
  return {
    taskId,
    stepSeq,
    message: stepSeq === undefined && message !== point.message ? message : undefined,
    instructions: instructions === point.instructions ? undefined : instructions,
    model: model === SAME_MODEL ? undefined : model === OTHER_MODEL ? otherModel.trim() : model,
    current,
  }
}
