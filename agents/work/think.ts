import type { ModelSpec } from '../domain/model-spec.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import type { Meter } from '../models/meter.ts'
import type { ModelRequest, Turn } from '../models/model.ts'
import type { Activation } from '../tasks/activation.ts'
import type { Output } from './output.ts'
import { QUESTION_TOOL } from './team-tools.ts'

export interface Thinker {
  activation: Activation
  meter: Meter
  spec: ModelSpec
  output: Output
}

/** One turn of the model, as the step `key`. An answer that is not whole fails the task. */
export async function think(thinker: Thinker, key: string, request: ModelRequest): Promise<Turn> {
  const { activation, spec, output } = thinker
  output.startOver()
  const turn = await activation.step(key, { kind: 'model', label: spec.id }, () =>
    activation.attempt(() => call(thinker, request)),
  )
  const fault = faultOf(turn, request.maxOutputTokens)
  if (fault) throw new Refusal('model-failed', fault)
  return turn
}

async function call(thinker: Thinker, request: ModelRequest): Promise<Turn> {
  const { activation, meter, spec, output } = thinker
  activation.run.use('turns')
  try {
    return await meter.call(spec, request, {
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
    return call(thinker, { ...request, tools: [] })
  }
}

function faultOf({ finish, text, calls }: Turn, maxOutputTokens: number): string | undefined {
  if (finish === 'length') {
    return `The answer was cut off. Raise the agent's maxOutputTokens (now ${maxOutputTokens}), or the model's context.`
  }
  if (finish === 'filtered') return "The provider's content filter stopped the answer."
  return calls.length === 0 && !text.trim() ? 'The model gave an empty answer.' : undefined
}
