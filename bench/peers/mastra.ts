import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { Agent } from '@mastra/core/agent'
import { createTool } from '@mastra/core/tools'
import * as z from 'zod'
import { instructionsOf, MODEL, WORKERS } from '../rig/job.ts'
import { joined } from './joined.ts'

export function prepare(baseURL) {
  const model = createOpenAICompatible({ name: 'bench', baseURL, includeUsage: true })(MODEL)
  const agentOf = (name, tools = {}) => {
    const agent = new Agent({ id: name, name, instructions: instructionsOf(name), model, tools })
    return async (prompt) => joined((await agent.stream(prompt)).textStream)
  }
  const toolOf = (name) => {
    const ask = agentOf(name)
    const id = `ask_${name}`
    const inputSchema = z.object({ message: z.string() })
    return [
      id,
      createTool({ id, description: `Ask the ${name}.`, inputSchema, execute: ({ message }) => ask(message) }),
    ]
  }
  return agentOf('manager', Object.fromEntries(WORKERS.map(toolOf)))
}
