import {
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks'
import * as z from 'zod'
import type { JsonObject, Message, Task } from '../../../agents/domain/a2a.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'
import { hasEnded, isPaused } from '../../../agents/domain/task-state.ts'
import { stateOf } from '../a2a/operations.ts'
import { askInput, handleInput, type Offer } from './catalogue.ts'
import { Follower } from './follow.ts'
import type { Passage } from './passage.ts'
import { answerIn, elicitationOf, messageWith } from './questions.ts'
import { handleOf, questionOf, readHandle, resultOf } from './results.ts'
import { taskHeadOf } from './task-store.ts'

const ANSWER_TIMEOUT_MS = 600_000

/** How a question reaches the client: in the result, for it to call again; as a request of ours; or only in words. */
export type Asking = 'by-retry' | 'by-request' | 'by-handle'

type Result = CallToolResult | InputRequiredResult

/** One call of one tool. */
export class ToolCall {
  readonly #passage: Passage
  readonly #context: ServerContext
  readonly #offer: Offer
  readonly #asking: Asking
  readonly #follower: Follower

  constructor(passage: Passage, context: ServerContext, offer: Offer, asking: Asking) {
    this.#passage = passage
    this.#context = context
    this.#offer = offer
    this.#asking = asking
    this.#follower = new Follower(passage, context)
  }

  async run(input: JsonObject): Promise<Result> {
    const offer = this.#offer
    if (!('agent' in offer)) return this.#onHandle(read(handleInput, input).handle)
    const { agent } = offer
    const retried = this.#context.mcpReq.requestState<string>()
    if (retried !== undefined) return this.#takeAnswer(agent, retried)
    if (offer.kind === 'skill') return this.#send(agent, messageWith([{ data: { skill: offer.skill, input } }]))

    const message = this.#messageTo(agent, read(askInput, input))
    if (!declaresTasksExtension(this.#context)) return this.#send(agent, message)
    const configuration = { returnImmediately: true, historyLength: 0 }
    const task = await this.#passage.visit(agent).send({ message, configuration })
    return { resultType: 'task', content: [], ...taskHeadOf(agent, task), status: 'working' }
  }

  #messageTo(agent: string, { message, handle, files = [] }: z.infer<typeof askInput>): Message {
    const parts = [
      { text: message },
      ...files.map(({ name, mediaType, base64 }) => ({ raw: base64, filename: name, mediaType })),
    ]
    if (!handle) return messageWith(parts)
    const { id, contextId, status } = this.#taskOf(agent, handle)
    return messageWith(parts, hasEnded(stateOf(status.state)) ? { contextId } : { taskId: id })
  }

  #taskOf(agent: string, handle: string): Task {
    const named = readHandle(handle)
    if (named.agent !== agent) throw new Refusal('bad-input', `This handle is for ask_${named.agent}.`)
    return this.#passage.visit(agent).peek(named.taskId)
  }

  async #onHandle(handle: string): Promise<Result> {
    const { agent, taskId } = readHandle(handle)
    const visit = this.#passage.visit(agent)
    const task = visit.get({ id: taskId, historyLength: 0 })
    const state = stateOf(task.status.state)
    if (hasEnded(state)) return this.#result(agent, task)
    if (this.#offer.kind === 'cancel') return { ...this.#result(agent, await visit.cancel(taskId)), isError: false }
    if (isPaused(state)) return this.#result(agent, task)
    return this.#result(agent, await this.#follower.follow(agent, (signal) => visit.subscribe(taskId, signal)))
  }

  async #send(agent: string, message: Message): Promise<Result> {
    const visit = this.#passage.visit(agent)
    const params = { message, configuration: { historyLength: 0 } }
    const task = await this.#follower.follow(agent, (signal) => visit.stream(params, signal))
    return this.#passOn(agent, await this.#follower.cancelIfAbandoned(agent, task))
  }

  async #passOn(agent: string, task: Task): Promise<Result> {
    const question = questionOf(task)
    if (!question || this.#asking === 'by-handle') return this.#result(agent, task)
    const request = elicitationOf(question.text)
    const handle = handleOf(agent, task)
    if (this.#asking === 'by-retry') {
      this.#passage.state = 'input-required'
      return inputRequired({ inputRequests: { [question.key]: request }, requestState: handle })
    }
    const { send, signal } = this.#context.mcpReq
    // A question that the client cannot put, or that nobody answers, can still be answered with the handle.
    const response = await send(request, { signal, timeout: ANSWER_TIMEOUT_MS }).catch(() => ({ action: 'cancel' }))
    return this.#takeAnswer(agent, handle, { [question.key]: response })
  }

  async #takeAnswer(agent: string, handle: string, responses = this.#context.mcpReq.inputResponses): Promise<Result> {
    const task = await this.#follower.cancelIfAbandoned(agent, this.#taskOf(agent, handle))
    const question = questionOf(task)
    const text = question && answerIn(responses, question.key)
    if (text) return this.#send(agent, messageWith([{ text }], { taskId: task.id }))
    return this.#result(agent, this.#passage.visit(agent).get({ id: task.id, historyLength: 0 }))
  }

  #result(agent: string, task: Task): CallToolResult {
    this.#passage.state = stateOf(task.status.state)
    return resultOf(agent, task, this.#offer.kind === 'ask')
  }
}

function read<Input>(schema: z.ZodType<Input>, input: unknown): Input {
  const { data, error } = schema.safeParse(input)
  if (error) throw new Refusal('bad-input', `The arguments do not fit.\n${z.prettifyError(error).slice(0, 1000)}`)
  return data
}
