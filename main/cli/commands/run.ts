import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { MAX_FILE_BYTES } from '../../../agents/domain/files.ts'
import { messageOf, Refusal } from '../../../agents/domain/refusal.ts'
import type { Answer } from '../../../agents/domain/task-state.ts'
import { loadWithConsent } from '../consent.ts'
import { type CarryOptions, carryOn } from '../run/carry-on.ts'
import { EXIT } from '../terminal.ts'
import type { CommonOptions } from '../with-workbench.ts'

interface RunOptions extends CarryOptions {
  agent?: string
  file?: string[]
  continue?: string
  maxCost?: number
  trust?: boolean
}

type AnswerOptions = CarryOptions & { edit?: string; reason?: string; turn?: number }

export function runCommand(path: string, prompt: string, options: RunOptions): Promise<void> {
  return carryOn(options, async (workbench) => {
    const loaded = await loadWithConsent(workbench, path, options.trust, options)
    const earlier = options.continue ? workbench.runs.ownView(options.continue) : undefined
    if (earlier && earlier.teamId !== loaded.id) {
      throw new Refusal('bad-input', `Run ${earlier.runId} belongs to the team ${earlier.teamId}.`)
    }
    const { agent = earlier?.tasks[earlier.rootTaskId]?.agent, maxCost: capNano } = options
    const files = options.file?.map((file) => workbench.runs.attach(basename(file), readAttachment(file))) ?? []
    return workbench.runs.start(loaded, { prompt, agent, capNano, files, contextId: earlier?.contextId })
  })
}

export function answerCommand(taskId: string, text: string, options: AnswerOptions): Promise<void> {
  return carryOn(options, ({ runs, inbox }) => {
    const answer = toAnswer(runs.waitOf(taskId)?.kind === 'approval', text, options)
    inbox.check({ taskId, turn: options.turn }, answer)
    return runs.answer(taskId, answer)
  })
}

export function resumeCommand(runId: string, options: CarryOptions & { maxCost?: number }): Promise<void> {
  return carryOn(options, ({ runs }) => runs.resume(runId, options.maxCost).then(() => runId))
}

export async function stopCommand(runId: string, options: CommonOptions): Promise<void> {
  await carryOn({ ...options, input: false }, ({ runs }) => runs.stop(runId).then(() => runId))
  process.exitCode = EXIT.done
}

function toAnswer(isApproval: boolean, text: string, { edit, reason }: AnswerOptions): Answer {
  if (!isApproval && edit === undefined && reason === undefined) return { kind: 'text', text }
  const word = text.trim().toLowerCase()
  if (word === 'approve' && reason === undefined) return { kind: 'approve', edit }
  if (word === 'refuse' && edit === undefined) return { kind: 'refuse', reason }
  throw new Refusal('bad-input', 'An approval takes "approve [--edit TEXT]" or "refuse [--reason TEXT]".')
}

function readAttachment(path: string): Buffer {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MB`)
    return readFileSync(path)
  } catch (error) {
    throw new Refusal('bad-input', `Cannot attach ${path}: ${messageOf(error)}.`)
  }
}
