import type { Artifact } from '../domain/a2a.ts'
import type { ModelSpec } from '../domain/model-spec.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import { agentName } from '../domain/team.ts'
import type { Meter } from '../models/meter.ts'
import type { ChatMessage, ModelRequest, Turn } from '../models/model.ts'
import type { Activation } from '../tasks/activation.ts'
import type { Output } from './output.ts'
import { systemPrompt } from './prompt.ts'
import type { RemoteCards } from './remote-cards.ts'
import { parseArguments, QUESTION_TOOL, Toolbox } from './toolbox.ts'

export interface Thinker {
  meter: Meter
  spec: ModelSpec
  cards: RemoteCards
}

/** Lets the model call tools until it answers. Turns and calls are steps, so a task that wakes pays for none again. */
export async function runModelLoop(
  activation: Activation,
  thinker: Thinker,
  messages: ChatMessage[],
  output: Output,
): Promise<Artifact[]> {
  const { agent, task } = activation
  const toolbox = new Toolbox(activation, thinker.cards)
  const request = {
    system: systemPrompt(activation),
    messages,
    tools: toolbox.specs,
    maxOutputTokens: agent.maxOutputTokens,
  }
  for (let number = 1; ; number++) {
    output.startOver()
    const what = { kind: 'model', label: thinker.spec.id } as const
    const turn = await activation.step(`turn-${number}`, what, () =>
      activation.attempt(() => think(activation, thinker, request, output)),
    )
    refuseUnfinished(turn, agent.maxOutputTokens)
    if (turn.calls.length === 0) {
      if (toolbox.canDelegate && !activation.children.sentAny) {
        activation.note(
          'alone',
          `${agentName(task.agent, agent)} answered without delegating to any of its connections.`,
        )
      }
      return output.finishAs(turn.text)
    }
    const results = await Promise.all(
      turn.calls.map(async (call, index): Promise<ChatMessage> => {
        return { role: 'tool', call, text: await toolbox.run(call, `turn-${number}/call-${index + 1}`) }
      }),
    )
    // Many servers refuse a conversation that has broken JSON in it, even the model's own.
    const calls = turn.calls.map((call) => (call.args && parseArguments(call.args) ? call : { ...call, args: '{}' }))
    messages.push({ role: 'assistant', text: turn.text, calls, carried: turn.carried }, ...results)
  }
}

async function think(activation: Activation, thinker: Thinker, request: ModelRequest, output: Output): Promise<Turn> {
  activation.run.use('turns')
  try {
    return await thinker.meter.call(thinker.spec, request, {
      payer: activation.payer,
      signal: activation.signal,
      onText: (text) => output.write(text),
      onRetry: (text) => activation.record({ type: 'note', text }),
    })
  } catch (error) {
    const noTools = error instanceof Refusal && error.code === 'no-tools'
    if (noTools || error instanceof Pause) activation.run.giveBack('turns')
    // A model without tools can still write; it only cannot stop to ask.
    if (!noTools || request.tools.map(({ name }) => name).join() !== QUESTION_TOOL) throw error
    return think(activation, thinker, { ...request, tools: [] }, output)
  }
}

function refuseUnfinished({ finish, text, calls }: Turn, maxOutputTokens: number): void {
  const refuse = (message: string) => {
    throw new Refusal('model-failed', message)
  }
  if (finish === 'length') {
    refuse(
      `The answer was cut off. Raise the agent's maxOutputTokens (now ${maxOutputTokens}), or the model's context.`,
    )
  }
  if (finish === 'filtered') refuse("The provider's content filter stopped the answer.")
  if (calls.length === 0 && !text.trim()) refuse('The model gave an empty answer.')
}
