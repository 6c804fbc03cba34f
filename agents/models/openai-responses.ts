import type {
  ResponseCreateParamsStreaming,
  ResponseInputContent,
  ResponseInputItem,
} from 'openai/resources/responses/responses'
import * as z from 'zod'
import type { ModelSpec } from '../domain/model-spec.ts'
import { dataUrl, isPdf } from './media.ts'
import type { Adapter, ChatMessage, ModelFile, ModelRequest, Reply } from './model.ts'
import { streamFault } from './model-fault.ts'
import { addCall, addText, bearer, countOutput, piecesOf, readIds, replayTurn, text, tokens } from './reply.ts'
import { portableSchema } from './tool-schema.ts'

/** These refuse a request that asks for their reasoning. */
const CANNOT_REASON = /^(ft:)?(gpt-[34]|chatgpt)/
const NOT_FOR_CHAT = /embedding|whisper|tts|dall-e|moderation|realtime|transcribe|audio|image|sora|^(babbage|davinci)/

const usageSchema = z.object({
  input_tokens: z.int().min(1),
  output_tokens: z.int().min(0),
  input_tokens_details: z.object({ cached_tokens: tokens, cache_write_tokens: tokens }).nullish(),
  output_tokens_details: z.object({ reasoning_tokens: tokens }).nullish(),
})

const itemSchema = z.object({
  type: z.string(),
  id: text,
  call_id: text,
  name: text,
  arguments: text,
  phase: text,
  encrypted_content: text,
  summary: z.array(z.object({ type: z.string(), text: z.string() })).nullish(),
  content: z.array(z.object({ text })).nullish(),
})

const eventSchema = z.compile(
  z.object({
    type: z.string(),
    delta: z.unknown().optional(),
    error: z.unknown().optional(),
    item: itemSchema.nullish(),
    response: z
      .object({
        usage: z.unknown().optional(),
        error: z.unknown().optional(),
        incomplete_details: z.object({ reason: text }).nullish(),
      })
      .nullish(),
  }),
)

/** OpenAI's Responses protocol. Nothing is stored there, so reasoning comes back encrypted and is sent again. */
export const openaiResponses: Adapter = {
  headers: bearer,

  encode: (spec, request) => ({
    path: 'responses',
    body: {
      ...encodePrompt(spec, request),
      max_output_tokens: request.maxOutputTokens,
      include: CANNOT_REASON.test(spec.id) ? undefined : ['reasoning.encrypted_content'],
      store: false,
      stream: true,
    } satisfies ResponseCreateParamsStreaming,
  }),

  counter: {
    encode: (spec, request) => ({ path: 'responses/input_tokens', body: encodePrompt(spec, request) }),
    field: 'input_tokens',
  },

  read(data, reply) {
    if (data === '[DONE]') return
    const raw: unknown = JSON.parse(data)
    const { type, delta, error, item, response } = eventSchema.parse(raw)
    if (response?.usage) readUsage(response.usage, reply)
    if (type === 'error' || type === 'response.failed') throw streamFault(response?.error ?? error ?? raw)
    if (typeof delta === 'string') {
      if (type === 'response.output_text.delta' || type === 'response.refusal.delta') addText(reply, delta)
      else countOutput(reply, delta)
    }
    // Reasoning is billed although none of it is streamed.
    if (type === 'response.output_item.added') reply.deltas += 1
    if (type === 'response.output_item.done' && item) readItem(item, reply)
    if (type === 'response.completed') reply.finish = 'done'
    if (type === 'response.incomplete') {
      reply.finish = response?.incomplete_details?.reason === 'content_filter' ? 'filtered' : 'length'
    }
  },

  modelsPath: 'models',
  readModels: (body) => readIds(body).filter((id) => !NOT_FOR_CHAT.test(id)),
}

function encodePrompt({ id, reasoning }: ModelSpec, { system, messages, tools, mustCall }: ModelRequest) {
  return {
    model: id,
    instructions: system || undefined,
    input: messages.flatMap(encodeMessage),
    reasoning: reasoning && { effort: reasoning },
    ...(tools.length > 0 && {
      // Strict mode, the default here, would make every optional argument a required one.
      tools: tools.map(({ name, description, parameters }) => ({
        type: 'function' as const,
        name,
        description,
        parameters: portableSchema(parameters),
        strict: false,
      })),
      tool_choice: mustCall ? ('required' as const) : undefined,
    }),
  } satisfies Partial<ResponseCreateParamsStreaming>
}

function encodeMessage(message: ChatMessage): ResponseInputItem[] {
  if (message.role === 'tool') return [{ type: 'function_call_output', call_id: message.call.id, output: message.text }]
  if (message.role === 'user') {
    return [
      { role: 'user', content: [...(message.files ?? []).map(encodeFile), { type: 'input_text', text: message.text }] },
    ]
  }
  return replayTurn<ResponseInputItem>(
    message,
    (content) => ({ role: 'assistant', content }),
    ({ id, name, args }) => ({ type: 'function_call', call_id: id, name, arguments: args }),
  )
}

function encodeFile(file: ModelFile): ResponseInputContent {
  if (isPdf(file)) return { type: 'input_file', filename: file.name, file_data: dataUrl(file) }
  // Unlike `auto`, `high` limits an image's tokens on every model.
  return { type: 'input_image', image_url: dataUrl(file), detail: 'high' }
}

function readItem(item: z.output<typeof itemSchema>, reply: Reply): void {
  const { type, id, encrypted_content, summary, phase } = item
  if (type === 'function_call')
    addCall(reply, { id: item.call_id ?? '', name: item.name ?? '', args: item.arguments ?? '' })
  if (type === 'reasoning' && id && encrypted_content) {
    piecesOf(reply).push({ block: { type, id, encrypted_content, summary: summary ?? [] } })
  }
  const content = type === 'message' && item.content?.map((part) => part.text ?? '').join('')
  if (content) piecesOf(reply).push({ block: { role: 'assistant', content, ...(phase && { phase }) } })
}

function readUsage(raw: unknown, reply: Reply): void {
  const usage = usageSchema.safeParse(raw).data
  if (!usage) return
  reply.rawUsage = raw
  reply.usage = {
    inputTokens: usage.input_tokens,
    cachedInputTokens: usage.input_tokens_details?.cached_tokens ?? 0,
    cacheWriteTokens: usage.input_tokens_details?.cache_write_tokens ?? 0,
    outputTokens: usage.output_tokens,
    reasoningTokens: usage.output_tokens_details?.reasoning_tokens ?? 0,
  }
}
