import * as z from 'zod'
import type { JsonObject } from '../domain/a2a.ts'
import { agentName, type Connection } from '../domain/team.ts'
import type { ToolCall, ToolSpec } from '../models/model.ts'
import type { Activation } from '../tasks/activation.ts'
import { ask } from './ask.ts'
import { delegate, describeFailure, obstacleToDelegating } from './delegate.ts'
import { partsFrom } from './output.ts'
import { renderParts } from './prompt.ts'
import { quoteCard, type RemoteCards } from './remote-cards.ts'

const ASK = 'ask_'
export const QUESTION_TOOL = 'request_input'

/** Something that a model may call. `run` gives the text that the model reads next; `key` names the call's step. */
interface Tool {
  spec: ToolSpec
  /** A tool that cannot work here is not offered, but a model that calls it all the same learns why. */
  hidden?: boolean
  run(args: unknown, key: string): Promise<string>
}

const words = z.string().trim().min(1)

/** A tool that takes one piece of text. */
function textTool(
  { name, description, field, hint }: { name: string; description: string; field: string; hint: string },
  run: (text: string, key: string) => Promise<string>,
): Tool {
  const properties: JsonObject = { [field]: { type: 'string', description: hint } }
  return {
    spec: { name, description, parameters: { type: 'object', properties, required: [field] } },
    run: async (args, key) => {
      const text = words.safeParse(Object(args)[field]).data
      return text ? run(text, key) : `Error: ${name} takes a JSON object such as {"${field}": "..."}. Call it again.`
    },
  }
}

function askTool(activation: Activation, { to, use }: Connection, cards: RemoteCards): Tool {
  const target = activation.agentOf(to)
  const skills = target.skills.map(({ description, patterns }) =>
    [description, ...patterns.map((pattern) => `Say exactly: "${pattern}"`)].filter(Boolean).join(' '),
  )
  const card = cards.get(to)
  const about = card ? [quoteCard(to, card)] : skills
  const description = [`Ask ${agentName(to, target)}.`, use && `Use for: ${use}`, target.description, ...about]
  const hint = 'The whole request. This agent sees nothing else of your conversation.'
  const spec = { name: ASK + to, description: description.filter(Boolean).join('\n'), field: 'message', hint }
  const tool = textTool(spec, async (text, key) => {
    const outcome = await delegate(activation, key, to, [{ text }])
    const reply = renderParts(partsFrom(to, outcome.artifacts))
    if (outcome.state === 'completed') return reply
    const failure = renderParts([{ text: describeFailure(activation, to, outcome), metadata: { from: to } }])
    return outcome.artifacts.length > 0 ? `Error: ${failure}\nUnfinished work: ${reply}` : `Error: ${failure}`
  })
  return { ...tool, hidden: obstacleToDelegating(activation, to) !== undefined }
}

function questionTool(activation: Activation): Tool {
  const description = 'Ask the user a question and wait for the answer. Only for something essential that is missing.'
  return textTool({ name: QUESTION_TOOL, description, field: 'question', hint: 'One short question.' }, (text, key) =>
    ask(activation, key, text),
  )
}

/** The tools of one task's model. */
export class Toolbox {
  readonly specs: ToolSpec[]
  readonly #tools: Map<string, Tool>

  constructor(activation: Activation, cards: RemoteCards) {
    const { connections, questions } = activation.agent
    const tools = connections.map((connection) => askTool(activation, connection, cards))
    if (questions) tools.push(questionTool(activation))
    this.#tools = new Map(tools.map((tool) => [tool.spec.name, tool]))
    this.specs = tools.flatMap((tool) => (tool.hidden ? [] : tool.spec))
  }

  get canDelegate(): boolean {
    return this.specs.some(({ name }) => name.startsWith(ASK))
  }

  /** A model's mistake is an answer to the model, not a failure of the task. */
  async run(call: ToolCall, key: string): Promise<string> {
    const tool = this.#tools.get(call.name)
    const valid = `The tools are: ${this.specs.map(({ name }) => name).join(', ') || 'none'}.`
    if (!tool) return `Error: there is no tool "${call.name}". ${valid}`
    const args = parseArguments(call.args)
    return args === undefined ? `Error: the arguments are not valid JSON. ${valid}` : tool.run(args, key)
  }
}

/** Undefined where the model's JSON is broken. */
export function parseArguments(args: string): unknown {
  try {
    return JSON.parse(args || '{}')
  } catch {
    return undefined
  }
}
