import type { ChatHistoryItem, ChatModelResponse } from 'node-llama-cpp'
import type { ModelRequest } from '../models/model.ts'

/** In the library's history, an answer is one item that holds its calls and their results. It ends with an open one. */
export function chatHistory({ system, messages }: Pick<ModelRequest, 'system' | 'messages'>): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = system ? [{ type: 'system', text: system }] : []
  const answer = (): ChatModelResponse['response'] => {
    const last = history.at(-1)
    if (last?.type === 'model') return last.response
    history.push({ type: 'model', response: [] })
    return answer()
  }
  for (const [index, message] of messages.entries()) {
    if (message.role === 'user') history.push({ type: 'user', text: message.text })
    else if (message.role === 'assistant') answer().push(...(message.text ? [message.text] : []))
    else {
      const { name, args } = message.call
      const startsNewChunk = messages[index - 1]?.role !== 'tool'
      answer().push({ type: 'functionCall', name, params: paramsOf(args), result: message.text, startsNewChunk })
    }
  }
  answer()
  return history
}

/** Another model may have made the call, and made it badly. */
function paramsOf(args: string): unknown {
  try {
    return JSON.parse(args)
  } catch {
    return {}
  }
}
