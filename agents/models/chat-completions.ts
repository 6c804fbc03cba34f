import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions'
import * as z from 'zod'
import type { Usage } from '../domain/cost.ts'
import { dataUrl } from './media.ts'
import type { Adapter, ChatMessage, Reply } from './model.ts'
import { streamFault } from './model-fault.ts'
import { bearer, countOutput, readIds, text, tokens } from './reply.ts'
import { portableSchema } from './tool-schema.ts'

const usageSchema = z.looseObject({
  prompt_tokens: tokens,
  completion_tokens: tokens,
  total_tokens: tokens,
  prompt_tokens_details: z.looseObject({ cached_tokens: tokens, cache_write_tokens: tokens }).nullish(),
  completion_tokens_details: z.looseObject({ reasoning_tokens: tokens }).nullish(),
  prompt_cache_hit_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
})

const callSchema = z.object({
  index: z.int().min(0).max(1023).nullish(),
  id: text,
  function: z.object({ name: text, arguments: z.union([z.string(), z.looseObject({})]).nullish() }).nullish(),
})

const deltaSchema = z
  .object({
    content: text,
    refusal: text,
    reasoning: text,
    reasoning_content: text,
    tool_calls: z.array(callSchema).nullish(),
  })
  .nullish()

const chunkSchema = z.compile(
  z.object({
    // `message` is for servers that answer in one piece although a stream was asked for.
    choices: z.array(z.object({ delta: deltaSchema, message: deltaSchema, finish_reason: text })).nullish(),
    usage: z.unknown().optional(),
    error: z.unknown().optional(),
  }),
)

/** OpenAI's own service has dropped `max_tokens`; many other servers know nothing else. */
const WANTS_COMPLETION_TOKENS = /^https:\/\/[^/]*(openai\.com|azure\.com)(\/|$)/

/** The Chat Completions protocol, which Ollama, LM Studio, llama.cpp, OpenRouter and most others speak. */
export const chatCompletions: Adapter = {
  headers: bearer,

  encode: ({ id, reasoning }, { system, messages, tools, mustCall, maxOutputTokens }, address) => ({
    path: 'chat/completions',
    body: {
      model: id,
      messages: [...(system ? [{ role: 'system' as const, content: system }] : []), ...messages.map(encodeMessage)],
      ...(tools.length > 0 && {
        tools: tools.map(({ name, description, parameters }) => ({
          type: 'function',
          function: { name, description, parameters: portableSchema(parameters) },
        })),
        tool_choice: mustCall ? 'required' : undefined,
      }),
      reasoning_effort: reasoning,
      [WANTS_COMPLETION_TOKENS.test(address) ? 'max_completion_tokens' : 'max_tokens']: maxOutputTokens,
      stream: true,
      stream_options: { include_usage: true },
    } satisfies ChatCompletionCreateParamsStreaming,
  }),

  read(data, reply) {
    if (data === '[DONE]') {
      reply.finish ??= 'done'
      return
    }
    const chunk = chunkSchema.parse(JSON.parse(data))
    const usage = chunk.usage ? readUsage(chunk.usage) : undefined
    if (usage) Object.assign(reply, { usage, rawUsage: chunk.usage })
    if (chunk.error) throw streamFault(chunk.error)
    const choice = chunk.choices?.[0]
    const delta = choice?.delta ?? choice?.message
    if (delta) readDelta(delta, reply)
    const reason = choice?.finish_reason
    if (reason === 'error') throw new Error('it reported an error in the middle of its answer')
    if (reason) reply.finish = reason === 'length' ? 'length' : reason === 'content_filter' ? 'filtered' : 'done'
  },

  modelsPath: 'models',
  readModels: readIds,
}

function encodeMessage(message: ChatMessage): ChatCompletionMessageParam {
  if (message.role === 'user') {
    const images = (message.files ?? []).map(
      (file): ChatCompletionContentPart => ({ type: 'image_url', image_url: { url: dataUrl(file), detail: 'high' } }),
    )
    return {
      role: 'user',
      content: images.length > 0 ? [...images, { type: 'text', text: message.text }] : message.text,
    }
  }
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.call.id, content: message.text }
  if (message.calls.length === 0) return { role: 'assistant', content: message.text }
  return {
    role: 'assistant',
    content: message.text,
    tool_calls: message.calls.map(({ id, name, args }) => ({
      id,
      type: 'function',
      function: { name, arguments: args },
    })),
    ...(typeof message.carried === 'string' && { reasoning_content: message.carried }),
  }
}

function readDelta(delta: NonNullable<z.output<typeof deltaSchema>>, reply: Reply): void {
  let output = delta.content || delta.refusal || ''
  reply.fresh += output
  if (delta.reasoning_content) reply.carried = `${reply.carried ?? ''}${delta.reasoning_content}`
  output += delta.reasoning_content || delta.reasoning || ''
  for (const { index, id, function: part } of delta.tool_calls ?? []) {
    const args =
      typeof part?.arguments === 'object' && part.arguments ? JSON.stringify(part.arguments) : part?.arguments
    let call = reply.slots.get(index ?? 0)
    // Some servers give every call the same index, or none: there a new id with a name starts the next call.
    if (!call || (id && id !== call.id && part?.name)) {
      call = { id: id ?? '', name: '', args: '' }
      reply.calls.push(call)
      reply.slots.set(index ?? 0, call)
    }
    call.name ||= part?.name ?? ''
    call.args += args ?? ''
    output += `${part?.name ?? ''}${args ?? ''}`
  }
  countOutput(reply, output)
}

/** Undefined where the server gave no real counts. Zeros are a placeholder: no prompt is empty. */
function readUsage(raw: unknown): Usage | undefined {
  const usage = usageSchema.safeParse(raw).data
  if (!usage || typeof usage.prompt_tokens !== 'number' || typeof usage.completion_tokens !== 'number') return undefined
  const { prompt_tokens: prompt, completion_tokens: completion, prompt_tokens_details: details } = usage
  const cachedInputTokens =
    details?.cached_tokens || usage.prompt_cache_hit_tokens || usage.cache_read_input_tokens || 0
  const cacheWriteTokens = details?.cache_write_tokens || usage.cache_creation_input_tokens || 0
  const reasoningTokens = usage.completion_tokens_details?.reasoning_tokens ?? 0
  // Servers differ on whether the cache and reasoning are inside these two counts or beside them. The sums tell.
  const cache = cachedInputTokens + cacheWriteTokens
  const beside = Math.max(0, (usage.total_tokens ?? 0) - prompt - completion)
  const cacheBeside = cache > prompt || (beside >= cache && beside !== reasoningTokens)
  const inputTokens = prompt + (cacheBeside ? cache : 0)
  const thinkingBeside =
    reasoningTokens > completion ? reasoningTokens : Math.max(0, beside - (cacheBeside ? cache : 0))
  if (inputTokens === 0) return undefined
  return {
    inputTokens,
    cachedInputTokens,
    cacheWriteTokens,
    outputTokens: completion + thinkingBeside,
    reasoningTokens,
  }
}
