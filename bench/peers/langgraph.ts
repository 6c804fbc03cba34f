import { ChatOpenAI } from '@langchain/openai'
import { createAgent, tool } from 'langchain'
import * as z from 'zod'
import { instructionsOf, MODEL, WORKERS } from '../rig/job.ts'
import { joined } from './joined.ts'

export function prepare(baseURL) {
  const model = new ChatOpenAI({ model: MODEL, apiKey: 'none', configuration: { baseURL } })
  const agentOf = (name, tools = []) => {
    const agent = createAgent({ name, model, tools, systemPrompt: instructionsOf(name) })
    // A worker's chunks come up the manager's stream too.
    const ownText = ([message]) => (message.type === 'ai' && message.text.startsWith(name) ? message.text : '')
    return async (content) =>
      joined(await agent.stream({ messages: [{ role: 'user', content }] }, { streamMode: 'messages' }), ownText)
  }
  const toolOf = (name) => {
    const ask = agentOf(name)
    const schema = z.object({ message: z.string() })
    return tool(({ message }) => ask(message), { name: `ask_${name}`, description: `Ask the ${name}.`, schema })
  }
  return agentOf('manager', WORKERS.map(toolOf))
}
