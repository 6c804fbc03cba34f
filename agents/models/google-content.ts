import type {
  Content,
  FunctionCallingConfigMode,
  GenerationConfig,
  Part,
  ThinkingConfig,
  ThinkingLevel,
  Tool,
  ToolConfig,
} from '@google/genai'
import * as z from 'zod'
import type { ModelSpec } from '../domain/model-spec.ts'
import { base64 } from './media.ts'
import type { Adapter, ChatMessage, ModelRequest, Reply } from './model.ts'
import { streamFault } from './model-fault.ts'
import {
  addCall,
  addText,
  argumentsOf,
  countOutput,
  groupByRole,
  piecesOf,
  replayTurn,
  text,
  thinkingTokens,
  tokens,
} from './reply.ts'
import { portableSchema } from './tool-schema.ts'

/** Gemini wants a signature on a turn's first call. This is Google's stand-in for calls that another model made. */
const NO_SIGNATURE = 'skip_thought_signature_validator'
const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE|ARMOR/

interface Body {
  contents: Content[]
  systemInstruction?: Content
  tools?: Tool[]
  toolConfig?: ToolConfig
  generationConfig: GenerationConfig
}

const usageSchema = z.object({
  promptTokenCount: z.int().min(1),
  cachedContentTokenCount: tokens,
  toolUsePromptTokenCount: tokens,
  candidatesTokenCount: tokens,
  thoughtsTokenCount: tokens,
})

const partSchema = z.object({
  text,
  thought: z.boolean().nullish(),
  thoughtSignature: text,
  functionCall: z.object({ id: text, name: z.string(), args: z.unknown().optional() }).nullish(),
})

const chunkSchema = z.compile(
  z.object({
    candidates: z
      .array(z.object({ content: z.object({ parts: z.array(partSchema).nullish() }).nullish(), finishReason: text }))
      .nullish(),
    promptFeedback: z.object({ blockReason: text }).nullish(),
    usageMetadata: z.unknown().optional(),
    error: z.unknown().optional(),
  }),
)

const listSchema = z.object({
  models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() })),
})

/** Google's Gemini protocol. */
export const googleContent: Adapter = {
  headers: (key): Record<string, string> => (key ? { 'x-goog-api-key': key } : {}),

  encode: (spec, request) => ({
    path: `${nameOf(spec)}:streamGenerateContent?alt=sse`,
    body: encodeBody(spec, request),
  }),

  counter: {
    encode: (spec, request) => ({
      path: `${nameOf(spec)}:countTokens`,
      body: { generateContentRequest: { model: nameOf(spec), ...encodeBody(spec, request) } },
    }),
    field: 'totalTokens',
  },

  read(data, reply) {
    const { candidates, promptFeedback, usageMetadata, error } = chunkSchema.parse(JSON.parse(data))
    if (usageMetadata) readUsage(usageMetadata, reply)
    if (error) throw streamFault(error)
    for (const part of candidates?.[0]?.content?.parts ?? []) readPart(part, reply)
    const reason = candidates?.[0]?.finishReason
    if (promptFeedback?.blockReason || FILTERED.test(reason ?? '')) reply.finish = 'filtered'
    else if (reason) {
      reply.finish = reason === 'MAX_TOKENS' ? 'length' : 'done'
      // Counts from before the end may lack the answer's, and must not pass for the final ones.
      if (reply.outputBytes > 0 && reply.usage?.outputTokens === 0) reply.usage = undefined
      if (!/^(STOP|MAX_TOKENS|FUNCTION_CALL)$/.test(reason)) throw new Error(`it stopped with ${reason}`)
    }
  },

  modelsPath: 'models?pageSize=1000',
  readModels: (body) =>
    listSchema
      .parse(body)
      .models.filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
      .map(({ name }) => name.replace(/^models\//, '')),
}

function nameOf({ id }: ModelSpec): string {
  return `models/${encodeURIComponent(id.replace(/^models\//, ''))}`
}

function encodeBody(spec: ModelSpec, { system, messages, tools, mustCall, maxOutputTokens }: ModelRequest): Body {
  // Unlike `parameters`, this field takes JSON Schema as tools write it.
  const functionDeclarations = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: portableSchema(parameters),
  }))
  return {
    contents: groupByRole(messages, encodeMessage).map(({ fromModel, blocks }) => ({
      role: fromModel ? 'model' : 'user',
      parts: blocks,
    })),
    systemInstruction: system ? { parts: [{ text: system }] } : undefined,
    ...(tools.length > 0 && {
      tools: [{ functionDeclarations }],
      toolConfig: mustCall ? { functionCallingConfig: { mode: 'ANY' as FunctionCallingConfigMode } } : undefined,
    }),
    generationConfig: { maxOutputTokens, thinkingConfig: encodeThinking(spec, maxOutputTokens) },
  }
}

function encodeThinking({ id, reasoning }: ModelSpec, maxOutputTokens: number): ThinkingConfig | undefined {
  if (!reasoning) return undefined
  if (!id.includes('gemini-2')) return { thinkingLevel: reasoning.toUpperCase() as ThinkingLevel }
  // The range that all of the 2.5 models take.
  return { thinkingBudget: Math.min(24_576, Math.max(512, thinkingTokens(reasoning, maxOutputTokens))) }
}

function encodeMessage(message: ChatMessage): Part[] {
  if (message.role === 'tool') {
    return [{ functionResponse: { id: message.call.id, name: message.call.name, response: { output: message.text } } }]
  }
  if (message.role === 'user') {
    const files = (message.files ?? []).map((file) => ({
      inlineData: { mimeType: file.mediaType, data: base64(file) },
    }))
    return [...files, { text: message.text || '(no text)' }]
  }
  const parts = replayTurn<Part>(
    message,
    (text) => ({ text }),
    (call, extra) => ({ functionCall: { id: call.id, name: call.name, args: argumentsOf(call) }, ...extra }),
  )
  const first = parts.find((part) => part.functionCall)
  if (first && !message.carried) first.thoughtSignature = NO_SIGNATURE
  return parts
}

function readPart({ text, thought, thoughtSignature, functionCall }: z.output<typeof partSchema>, reply: Reply): void {
  const signed = { ...(thoughtSignature && { thoughtSignature }) }
  if (functionCall) {
    addCall(
      reply,
      { id: functionCall.id ?? '', name: functionCall.name, args: JSON.stringify(functionCall.args ?? {}) },
      signed,
    )
    return
  }
  if (thought) countOutput(reply, text ?? '')
  else addText(reply, text ?? '')
  if (thoughtSignature || (text && !thought)) {
    piecesOf(reply).push({ block: { text: text ?? '', ...(thought && { thought }), ...signed } })
  }
}

/** The cache is inside the prompt's count; thoughts are beside the answer's. */
function readUsage(raw: unknown, reply: Reply): void {
  const usage = usageSchema.safeParse(raw).data
  if (!usage) return
  const reasoningTokens = usage.thoughtsTokenCount ?? 0
  reply.rawUsage = raw
  reply.usage = {
    inputTokens: usage.promptTokenCount + (usage.toolUsePromptTokenCount ?? 0),
    cachedInputTokens: usage.cachedContentTokenCount ?? 0,
    cacheWriteTokens: 0,
    outputTokens: (usage.candidatesTokenCount ?? 0) + reasoningTokens,
    reasoningTokens,
  }
}
