import { type ChatModelFunctions, type ChatWrapper, LlamaChat, LlamaText } from 'node-llama-cpp'
import { NO_USAGE } from '../domain/cost.ts'
import { Refusal } from '../domain/refusal.ts'
import type { ModelRequest } from '../models/model.ts'
import { chatHistory } from './chat-history.ts'
import { shapeOfArguments } from './grammar-schema.ts'
import type { Loaded } from './load-model.ts'
import type { Delta, Outcome } from './model-protocol.ts'

/** Room for the marks round tool calls, which the library writes itself. */
const MARGIN_TOKENS = 128
const MAX_CALLS = 16
/** Low enough for sound tool calls; at zero, small models repeat themselves. */
const SAMPLING = { temperature: 0.2, topK: 20, topP: 0.8, repeatPenalty: false } as const

export async function takeTurn(
  { sequence, wrapper, contextTokens }: Loaded,
  request: ModelRequest,
  signal: AbortSignal,
  onDelta: (delta: Delta) => void,
): Promise<Outcome['turn']> {
  const tools = request.tools.map((tool) => ({ ...tool, ...shapeOfArguments(tool.parameters) }))
  const functionsBy = (params: 'schema' | 'shown'): ChatModelFunctions =>
    Object.fromEntries(tools.map((tool) => [tool.name, { description: tool.description, params: tool[params] }]))
  const chatWrapper = forRequest(wrapper, functionsBy('shown'), Boolean(request.mustCall) && tools.length > 0)
  const history = chatHistory(request)
  const prompt = chatWrapper
    .generateContextState({ chatHistory: history })
    .contextText.tokenize(sequence.model.tokenizer)
  // Past this, the library would drop the start of the conversation without a word.
  const roomTokens = contextTokens - prompt.length - MARGIN_TOKENS
  if (roomTokens <= 0) {
    const sizes = `it has ${prompt.length} tokens, and the context holds ${contextTokens}`
    const remedy = 'Start a new one, raise the model’s contextTokens, or choose a model with more context.'
    throw new Refusal('model-failed', `The conversation is too long for the built-in model: ${sizes}. ${remedy}`)
  }

  const cachedInputTokens = Math.min(prompt.length - 1, sequence.compareContextTokens(prompt).firstDifferentIndex)
  const before = sequence.tokenMeter.getState()
  let reasoningTokens = 0
  const tell = (text: string, made: string) => {
    const outputTokens = sequence.tokenMeter.diff(before).usedOutputTokens
    const counts = { cachedInputTokens, outputTokens, reasoningTokens: Math.min(reasoningTokens, outputTokens) }
    onDelta({ text, bytes: Buffer.byteLength(made), usage: { ...NO_USAGE, inputTokens: prompt.length, ...counts } })
  }
  const chat = new LlamaChat({ contextSequence: sequence, chatWrapper })
  const answering = chat.generateResponse<ChatModelFunctions>(history, {
    ...SAMPLING,
    signal,
    maxTokens: Math.min(request.maxOutputTokens, roomTokens),
    functions: functionsBy('schema'),
    maxParallelFunctionCalls: MAX_CALLS,
    onFunctionCallParamsChunk: ({ paramsChunk }) => tell('', paramsChunk),
    onResponseChunk: ({ type, text, tokens }) => {
      if (type === 'segment') reasoningTokens += tokens.length
      tell(type === 'segment' ? '' : text, text)
    },
  })
  const { functionCalls = [], metadata } = await answering.finally(() => chat.dispose())
  tell('', '')
  const calls = functionCalls.map(({ functionName: name, params }) => ({
    name,
    args: JSON.stringify(tools.find((tool) => tool.name === name)?.tidy(params ?? {})),
  }))
  return { calls, finish: metadata.stopReason === 'maxTokens' ? 'length' : 'done' }
}

/** The model's own chat format, describing these tools, and opening the answer with a call if there must be one. */
function forRequest(wrapper: ChatWrapper, availableFunctions: ChatModelFunctions, mustCall: boolean): ChatWrapper {
  const adapted: ChatWrapper = Object.create(wrapper)
  adapted.generateContextState = (options) => {
    const state = wrapper.generateContextState({ ...options, availableFunctions, documentFunctionParams: true })
    if (!mustCall) return state
    const { contextText, stopGenerationTriggers } = state
    return { contextText, stopGenerationTriggers, noPrefixTrigger: { type: 'functionCall', inject: LlamaText() } }
  }
  return adapted
}
