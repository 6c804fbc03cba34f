import type { ToolCall, ToolSpec } from '../models/model.ts'
import { says, type Tool, type ToolResult } from './tool.ts'

/** The tools of one task's model. */
export class Toolbox {
  readonly #tools: Map<string, Tool>

  constructor(tools: Tool[]) {
    this.#tools = new Map(tools.map((tool) => [tool.spec.name, tool]))
  }

  get specs(): ToolSpec[] {
    return [...this.#tools.values()].flatMap((tool) => (tool.hidden ? [] : tool.spec))
  }

  delegates(name: string): boolean {
    return this.#tools.get(name)?.delegates ?? false
  }

  /** A model's mistake is an answer to the model, not a failure of the task. */
  async run(call: ToolCall, key: string): Promise<ToolResult> {
    const tool = this.#tools.get(call.name)
    const args = parseArguments(call.args)
    if (tool && args !== undefined) return tool.run(args, key)
    const mistake = tool ? 'the arguments are not valid JSON' : `there is no tool "${call.name}"`
    return says(`Error: ${mistake}. The tools are: ${this.specs.map(({ name }) => name).join(', ') || 'none'}.`)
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
