import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { stepCountIs, streamText, tool } from 'ai'
import * as z from 'zod'
import { instructionsOf, MODEL, WORKERS } from '../rig/job.ts'
import { joined } from './joined.ts'

export function prepare(baseURL) {
  const model = createOpenAICompatible({ name: 'bench', baseURL, includeUsage: true })(MODEL)
  const agentOf = (name, tools) => (prompt) =>
    joined(
      streamText({ model, instructions: instructionsOf(name), prompt, tools, stopWhen: stepCountIs(5) }).textStream,
    )
  const toolOf = (name) => {
    const ask = agentOf(name, undefined)
    const inputSchema = z.object({ message: z.string() })
    return [
      `ask_${name}`,
      tool({ description: `Ask the ${name}.`, inputSchema, execute: ({ message }) => ask(message) }),
    ]
  }
  return agentOf('manager', Object.fromEntries(WORKERS.map(toolOf)))
}
