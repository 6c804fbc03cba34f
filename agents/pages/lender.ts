import type { Json } from '../domain/a2a.ts'
import type { ModelSpec } from '../domain/model-spec.ts'
import { messageOf, Pause, Refusal } from '../domain/refusal.ts'
import type { Meter } from '../models/meter.ts'
import type { ChatMessage } from '../models/model.ts'
import { clip } from '../remote/foreign-json.ts'
import type { Activation } from '../tasks/activation.ts'
import { firstFault } from './gate.ts'
import type { OpenPage } from './open-page.ts'
import { type ThinkRequest, type Thought, thinkRequest } from './page-link.ts'
import type { PageTask, Shift } from './page-task.ts'

/** All that a page is ever told. The real cause may name the model's address, or repeat its key. */
const REFUSALS = {
  idle: 'A model is lent only while the page works on a task from Switchboard.',
  notLent: 'No model is lent to this page. Its agent needs "lendModel: true" in the team file.',
  funds: 'There is not enough money for this call.',
  stopped: 'The task has stopped.',
  failed: "The lent model gave no answer. The run's notes in Switchboard say why.",
}

/** Lets a page's own agent think, at the cost of the task that it works on. */
export class Lender {
  readonly #meter: Meter
  readonly #modelOf: (activation: Activation) => ModelSpec | undefined

  constructor(meter: Meter, modelOf: (activation: Activation) => ModelSpec | undefined) {
    this.#meter = meter
    this.#modelOf = modelOf
  }

  /** `tasks` are those open at the page, oldest first. */
  async think(page: OpenPage, tasks: PageTask[], thinkId: string, given: Json | undefined): Promise<void> {
    const refuse = (message: string) => page.send({ kind: 'think-refusal', thinkId, message })
    const { data: request, error } = thinkRequest.safeParse(given)
    if (error) return refuse(`The request cannot be used (${firstFault(error)}).`)
    const task = payerAmong(tasks, request.taskId)
    if (!task?.shift || task.shift.signal.aborted) return refuse(REFUSALS.idle)
    const { activation, shift, wire } = task
    if (!activation.agent.lendModel) {
      activation.note('page/not-lent', `The page asked for a model. ${REFUSALS.notLent}`)
      return refuse(REFUSALS.notLent)
    }
    const asked = clip(request.messages.at(-1)?.text ?? '', 120)
    const requestSeq = wire.thought({ kind: 'think', thinkId, request }, { kind: 'request', method: 'think' }, asked)
    // The run must not be given up before the call is settled, even if the task ends first.
    const done = activation.busy()
    try {
      const reply = await this.#call(task, shift, request, thinkId).then(
        (result) => ({ kind: 'think-result', thinkId, result }) as const,
        (cause) => ({ kind: 'think-refusal', thinkId, message: explain(cause, activation, shift) }) as const,
      )
      const summary = reply.kind === 'think-result' ? clip(reply.result.text, 120) : reply.message
      wire.thought(reply, { kind: 'reply', method: reply.kind, requestSeq }, summary)
      page.send(reply)
    } finally {
      done()
    }
  }

  async #call(task: PageTask, { signal }: Shift, request: ThinkRequest, thinkId: string): Promise<Thought> {
    const { activation, page, carried } = task
    const spec = this.#modelOf(activation)
    if (!spec) throw new Refusal('no-model', 'The agent has "model: none".')
    const { system, tools } = request
    const messages = request.messages.map(
      (message): ChatMessage =>
        message.role === 'assistant' ? { ...message, carried: carried.get(message.calls[0]?.id ?? '') } : message,
    )
    const presentAt = Math.max(
      0,
      messages.findLastIndex(({ role }) => role === 'user'),
    )
    const { maxOutputTokens } = activation.agent
    activation.run.use('turns')
    const startedAt = Date.now()
    const turn = await this.#meter.call(
      spec,
      { system, messages, presentAt, tools, maxOutputTokens },
      {
        payer: activation.payer,
        signal,
        onText: (text) => page.send({ kind: 'think-text', thinkId, text }),
        onRetry: (text) => activation.record({ type: 'note', text }),
      },
    )
    activation.record({ type: 'step', kind: 'model', label: spec.id, durationMs: Date.now() - startedAt })
    const { text, calls, finish } = turn
    if (calls[0] && turn.carried) carried.set(calls[0].id, turn.carried)
    return { text, calls, finish }
  }
}

function payerAmong(tasks: PageTask[], taskId: string | undefined): PageTask | undefined {
  const working = tasks.filter(({ shift }) => shift)
  if (taskId === undefined) return working[0]
  // A page may think before it has told us the id of its new task.
  return tasks.find(({ idInPage }) => idInPage === taskId) ?? working.find(({ idInPage }) => !idInPage)
}

/** Tells the user the cause, and gives the words for the page. */
function explain(cause: unknown, activation: Activation, shift: Shift): string {
  if (shift.signal.aborted) return REFUSALS.stopped
  if (cause instanceof Pause && cause.wait.kind === 'funds') {
    // The page cannot be paused in mid-thought, so its task ends.
    shift.fail(new Refusal('limit', `The page's agent ran out of money, and has to be asked again. ${cause.message}`))
    return REFUSALS.funds
  }
  if (!(cause instanceof Refusal || cause instanceof Pause)) console.error(cause)
  activation.record({ type: 'note', text: `The model lent to the page failed. ${messageOf(cause)}` })
  return REFUSALS.failed
}
