import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { MAX_FILE_BYTES } from '../../agents/domain/files.ts'
import { messageOf, Refusal } from '../../agents/domain/refusal.ts'
import type { Answer } from '../../agents/domain/task-state.ts'
import type { Workbench } from '../../agents/workbench.ts'
import { loadWithConsent } from './consent.ts'
import { followRun } from './live-tree.ts'
import { reportRun } from './run-result.ts'
import { EXIT } from './terminal.ts'
import { type CommonOptions, withWorkbench } from './with-workbench.ts'

interface RunOptions extends CommonOptions {
  agent?: string
  file?: string[]
  continue?: string
  maxCost?: number
  trust?: boolean
}

type AnswerOptions = CommonOptions & { edit?: string; reason?: string }

export function runCommand(path: string, prompt: string, options: RunOptions): Promise<void> {
  return carryOn(options, async (workbench) => {
    const loaded = await loadWithConsent(workbench, path, options.trust)
    const earlier = options.continue ? workbench.runs.view(options.continue) : undefined
    if (earlier && earlier.teamId !== loaded.id) {
      throw new Refusal('bad-input', `Run ${earlier.runId} belongs to the team ${earlier.teamId}.`)
    }
    const { agent, maxCost: capNano } = options
    const files = await Promise.all(
      options.file?.map((file) => workbench.runs.attach(basename(file), readAttachment(file))) ?? [],
    )
    return workbench.runs.start(loaded, { prompt, agent, capNano, files, contextId: earlier?.contextId })
  })
}

export function answerCommand(taskId: string, text: string, options: AnswerOptions): Promise<void> {
  return carryOn(options, ({ runs }) => {
    return runs.answer(taskId, toAnswer(runs.waitOf(taskId)?.kind === 'approval', text, options))
  })
}

export function resumeCommand(runId: string, options: CommonOptions & { maxCost?: number }): Promise<void> {
  return carryOn(options, ({ runs }) => runs.resume(runId, options.maxCost).then(() => runId))
}

export async function stopCommand(runId: string, options: CommonOptions): Promise<void> {
  await carryOn(options, ({ runs }) => runs.stop(runId).then(() => runId))
  process.exitCode = EXIT.done
}

/** Sets a run going and stays with it until nothing in it is working. Ctrl-C stops the run. */
function carryOn(options: CommonOptions, begin: (workbench: Workbench) => Promise<string>): Promise<void> {
  return withWorkbench(options, async (workbench) => {
    const runId = await begin(workbench)
    // The run may end by itself at the same moment; then there is nothing left to stop.
    const stop = () => void workbench.runs.stop(runId).catch(() => {})
    process.once('SIGINT', stop).once('SIGTERM', stop)
    const run = await followRun(workbench, runId)
    process.off('SIGINT', stop).off('SIGTERM', stop)
    reportRun(run, workbench.books.reports.byAgent(run), options.json)
  })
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
