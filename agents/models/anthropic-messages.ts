import type {
  Base64ImageSource,
  ContentBlockParam,
  MessageCountTokensParams,
  MessageCreateParamsStreaming,
  MessageParam,
} from '@anthropic-ai/sdk/resources/messages'
import * as z from 'zod'
import type { ModelSpec } from '../domain/model-spec.ts'
import { base64, isPdf } from './media.ts'
import type { Adapter, ChatMessage, ModelFile, ModelRequest, Reply } from './model.ts'
import { streamFault } from './model-fault.ts'
import {
  addCall,
  addText,
  argumentsOf,
  countOutput,
  groupByRole,
  piecesOf,
  readIds,
  replayTurn,
  text,
  thinkingTokens,
  tokens,
} from './reply.ts'
import { portableSchema } from './tool-schema.ts'

/** Up to 4.5, a model takes a number of tokens to think with; later ones take an effort. */
const TAKES_BUDGET = /claude-(3|\w+-4(-[015])?(-\d{8})?$)/
const MIN_THINKING_TOKENS = 1024

const usageSchema = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
  cache_creation: z.object({ ephemeral_1h_input_tokens: tokens }).nullish(),
  output_tokens_details: z.object({ thinking_tokens: tokens }).nullish(),
})

const blockSchema = z.object({
  type: z.string(),
  id: text,
  name: text,
  text,
  thinking: text,
  signature: text,
  data: text,
})

const eventSchema = z.compile(
  z.object({
    type: z.string(),
    index: z.int().optional(),
    message: z.object({ usage: z.looseObject({}).nullish() }).nullish(),
    content_block: blockSchema.nullish(),
    delta: z.object({ text, thinking: text, signature: text, partial_json: text, stop_reason: text }).nullish(),
    usage: z.looseObject({}).nullish(),
    error: z.unknown().optional(),
  }),
)

/** Anthropic's Messages protocol. */
export const anthropicMessages: Adapter = {
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),

  encode: (spec, request) => ({
    path: 'messages',
    body: {
      ...encodePrompt(spec, request),
      max_tokens: request.maxOutputTokens,
      stream: true,
    } satisfies MessageCreateParamsStreaming,
  }),

  counter: {
    encode: (spec, request) => ({ path: 'messages/count_tokens', body: encodePrompt(spec, request) }),
    field: 'input_tokens',
  },

  // Its own instructions on the use of tools, which are some hundreds of tokens long.
  overheadTokens: 1000,

  read(data, reply) {
    const { type, index = 0, message, content_block, delta, usage, error } = eventSchema.parse(JSON.parse(data))
    if (type === 'error') throw streamFault(error)
    readUsage(message?.usage ?? usage, reply)
    if (content_block) startBlock(content_block, index, reply)
    if (!delta) return
    const piece = piecesOf(reply).at(-1)
    for (const field of ['text', 'thinking', 'signature'] as const) {
      if (delta[field] && piece && 'block' in piece) piece.block[field] = `${piece.block[field] ?? ''}${delta[field]}`
    }
    const call = reply.slots.get(index)
    if (call) call.args += delta.partial_json ?? ''
    addText(reply, delta.text ?? '')
    countOutput(reply, delta.thinking ?? delta.partial_json ?? '')
    const reason = delta.stop_reason
    // The count of output at the start is a placeholder, and must not pass for the final one.
    if (reason && typeof usage?.output_tokens !== 'number') reply.usage = undefined
    if (reason === 'refusal') reply.finish = 'filtered'
    else if (reason) reply.finish = /^(end_turn|tool_use|stop_sequence)$/.test(reason) ? 'done' : 'length'
  },

  modelsPath: 'models?limit=1000',
  readModels: readIds,
}

function encodePrompt(
  spec: ModelSpec,
  request: ModelRequest,
): MessageCountTokensParams & Pick<MessageCreateParamsStreaming, 'tools'> {
  const { system, tools, mustCall } = request
  // A write to the cache costs a quarter more, so it is asked for only where another turn is likely: in a
  // conversation, or with more tools than the one for questions.
  const cache_control = request.messages.length > 1 || tools.length > 1 ? ({ type: 'ephemeral' } as const) : undefined
  const groups = groupByRole(request.messages, encodeMessage)
  const last = groups.at(-1)?.blocks.at(-1)
  if (last?.type === 'text' || last?.type === 'tool_result') last.cache_control = cache_control
  const thinking = encodeThinking(spec, request.maxOutputTokens)
  return {
    model: spec.id,
    system: system.trim() ? [{ type: 'text', text: system, cache_control }] : undefined,
    messages: groups.map(
      ({ fromModel, blocks }): MessageParam => ({ role: fromModel ? 'assistant' : 'user', content: blocks }),
    ),
    ...thinking,
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: portableSchema(parameters),
      })),
      tool_choice: mustCall && !thinking.thinking ? { type: 'any' } : undefined,
    }),
  }
}

function encodeThinking(
  { id, reasoning }: ModelSpec,
  maxOutputTokens: number,
): Pick<MessageCountTokensParams, 'thinking' | 'output_config'> {
  if (!reasoning) return {}
  if (!TAKES_BUDGET.test(id)) return { thinking: { type: 'adaptive' }, output_config: { effort: reasoning } }
  const budget_tokens = Math.max(MIN_THINKING_TOKENS, thinkingTokens(reasoning, maxOutputTokens))
  return budget_tokens < maxOutputTokens ? { thinking: { type: 'enabled', budget_tokens } } : {}
}

function encodeMessage(message: ChatMessage): ContentBlockParam[] {
  // Ids from another provider may hold characters that this one refuses.
  const safe = (id: string) => id.replace(/[^\w-]/g, '_')
  if (message.role === 'tool')
    return [{ type: 'tool_result', tool_use_id: safe(message.call.id), content: message.text }]
  if (message.role === 'user') {
    return [
      ...(message.files ?? []).map(encodeFile),
      { type: 'text', text: message.text.trim() ? message.text : '(no text)' },
    ]
  }
  return replayTurn<ContentBlockParam>(
    message,
    (text) => ({ type: 'text', text }),
    (call) => ({ type: 'tool_use', id: safe(call.id), name: call.name, input: argumentsOf(call) }),
  ).filter((block) => block.type !== 'text' || block.text.trim())
}

function encodeFile(file: ModelFile): ContentBlockParam {
  const source = { type: 'base64', data: base64(file) } as const
  if (isPdf(file)) return { type: 'document', title: file.name, source: { ...source, media_type: 'application/pdf' } }
  return { type: 'image', source: { ...source, media_type: file.mediaType as Base64ImageSource['media_type'] } }
}

function startBlock(
  { type, id, name, text, thinking, signature, data }: z.output<typeof blockSchema>,
  index: number,
  reply: Reply,
): void {
  reply.deltas += 1
  if (type === 'tool_use') reply.slots.set(index, addCall(reply, { id: id ?? '', name: name ?? '', args: '' }))
  if (type === 'thinking')
    piecesOf(reply).push({ block: { type, thinking: thinking ?? '', signature: signature ?? '' } })
  if (type === 'redacted_thinking') piecesOf(reply).push({ block: { type, data: data ?? '' } })
  if (type === 'text') {
    piecesOf(reply).push({ block: { type, text: text ?? '' } })
    addText(reply, text ?? '')
  }
}

/** The counts come at the start and again, as totals, at the end, where null means unchanged. */
function readUsage(part: object | null | undefined, reply: Reply): void {
  if (!part) return
  const given = Object.entries(part).filter(([, value]) => value !== null)
  reply.rawUsage = { ...(reply.rawUsage as object | undefined), ...Object.fromEntries(given) }
  const usage = usageSchema.safeParse(reply.rawUsage).data
  const cachedInputTokens = usage?.cache_read_input_tokens ?? 0
  const cacheWriteTokens = usage?.cache_creation_input_tokens ?? 0
  const inputTokens = (usage?.input_tokens ?? 0) + cachedInputTokens + cacheWriteTokens
  if (inputTokens === 0 || typeof usage?.output_tokens !== 'number') return
  const reasoningTokens = usage.output_tokens_details?.thinking_tokens ?? 0
  reply.usage = { inputTokens, cachedInputTokens, cacheWriteTokens, outputTokens: usage.output_tokens, reasoningTokens }
  const longWriteTokens = Math.min(cacheWriteTokens, usage.cache_creation?.ephemeral_1h_input_tokens ?? 0)
  if (longWriteTokens > 0) reply.usage.longWriteTokens = longWriteTokens
}
