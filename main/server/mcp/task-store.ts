import type { ServerContext } from '@modelcontextprotocol/server'
import { type DetailedTask, TasksExtension } from '@modelcontextprotocol/server/ext/tasks'
import type { Task } from '../../../agents/domain/a2a.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { hasEnded } from '../../../agents/domain/task-state.ts'
import type { Visit } from '../../../agents/serving/visit.ts'
import { faultOf } from '../a2a/faults.ts'
import { stateOf } from '../a2a/operations.ts'
import type { Passage } from './passage.ts'
import { answerIn, elicitationOf, messageWith } from './questions.ts'
import { handleOf, questionOf, readHandle, resultOf, statusText } from './results.ts'

const POLL_MS = 1000

export function taskHeadOf(agent: string, task: Task) {
  // A version 7 UUID starts with the time at which it was made.
  const createdAt = new Date(Number.parseInt(task.id.replace('-', '').slice(0, 12), 16)).toISOString()
  const lastUpdatedAt = task.status.timestamp ?? createdAt
  return { taskId: handleOf(agent, task), createdAt, lastUpdatedAt, ttlMs: null, pollIntervalMs: POLL_MS }
}

interface Lookup {
  passage(requestId: unknown): Passage
  elicits(context: ServerContext): boolean
}

type Found = { visit: Visit; agent: string; task: Task; elicits: boolean }

/** The Tasks extension, over the engine's own tasks. A task's id is its handle. */
export function tasksExtension({ passage, elicits }: Lookup): TasksExtension {
  // The principal is all that the SDK tells a store of a request, so it names the request, whose passage has the caller.
  const principal = (context: ServerContext) => JSON.stringify([context.mcpReq.id, elicits(context)])

  async function withTask<Result>(handle: string, named: string | undefined, use: (found: Found) => Result) {
    const [requestId, elicits] = JSON.parse(named ?? '[]')
    try {
      const { agent, taskId } = readHandle(handle)
      const request = passage(requestId)
      const visit = request.visit(agent)
      const task = visit.get({ id: taskId, historyLength: 0 })
      request.state = stateOf(task.status.state)
      return await use({ visit, agent, task, elicits })
    } catch (error) {
      if (error instanceof Refusal && ['not-found', 'forbidden', 'bad-input'].includes(error.code)) return undefined
      throw new Error(faultOf(error).message)
    }
  }

  return new TasksExtension(
    {
      create: () => Promise.reject(new Error('A task is made by its tool call')),
      get: (handle, access) => withTask(handle, access?.principal, detailOf),
      update: async (handle, responses, access) =>
        (await withTask(handle, access?.principal, (found) => answer(found, responses))) ?? false,
      cancel: async (handle, access) => (await withTask(handle, access?.principal, cancel)) ?? false,
    },
    { principal },
  )
}

function detailOf({ agent, task, elicits }: Found): DetailedTask {
  const head = taskHeadOf(agent, task)
  const state = stateOf(task.status.state)
  const question = questionOf(task)
  if (state === 'canceled') return { ...head, status: 'cancelled' }
  if (question && elicits) {
    return { ...head, status: 'input_required', inputRequests: { [question.key]: elicitationOf(question.text) } }
  }
  if (question || hasEnded(state)) return { ...head, status: 'completed', result: resultOf(agent, task, true) }
  return { ...head, status: 'working', statusMessage: statusText(task) || undefined }
}

/** A client that declines would else poll for ever, so that ends the task. */
async function answer(found: Found, responses: Record<string, unknown>): Promise<boolean> {
  const question = questionOf(found.task)
  const text = question && answerIn(responses, question.key)
  if (text === null) return cancel(found)
  if (text === undefined) return true
  const message = messageWith([{ text }], { taskId: found.task.id })
  await found.visit.send({ message, configuration: { returnImmediately: true, historyLength: 0 } })
  return true
}

async function cancel({ visit, task }: Found): Promise<boolean> {
  if (!hasEnded(stateOf(task.status.state))) await visit.cancel(task.id)
  return true
}
