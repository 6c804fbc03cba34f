import { Agent, OpenAIChatCompletionsModel, Runner, setTracingDisabled, tool } from '@openai/agents'
import OpenAI from 'openai'
import * as z from 'zod'
import { instructionsOf, MODEL, WORKERS } from '../rig/job.ts'
import { joined } from './joined.ts'

export function prepare(baseURL) {
  setTracingDisabled(true)
  const model = new OpenAIChatCompletionsModel(new OpenAI({ baseURL, apiKey: 'none' }), MODEL)
  const runner = new Runner({ tracingDisabled: true })
  const agentOf = (name, tools = []) => {
    const agent = new Agent({ name, instructions: instructionsOf(name), model, tools })
    return async (input) =>
      joined(await runner.run(agent, input, { stream: true }), ({ data }) =>
        data?.type === 'output_text_delta' ? data.delta : '',
      )
  }
  const toolOf = (name) => {
    const ask = agentOf(name)
    const parameters = z.object({ message: z.string() })
    return tool({
      name: `ask_${name}`,
      description: `Ask the ${name}.`,
      parameters,
      execute: ({ message }) => ask(message),
    })
  }
  return agentOf('manager', WORKERS.map(toolOf))
}
