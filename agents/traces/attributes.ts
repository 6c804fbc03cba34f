import type { Attributes } from '@opentelemetry/api'
import { type Spend, weakest } from '../domain/cost.ts'
import { VENDORS } from '../domain/model-spec.ts'
import { modelOf } from '../domain/team.ts'
import type { Turn } from '../models/model.ts'
import type { Charge, TracedRun } from './traced-run.ts'

const MAX_TEXT_CHARS = 32_000
const FINISH_REASONS = { done: 'stop', length: 'length', filtered: 'content_filter' }
const PROVIDER_NAMES: Record<string, string> = { google: 'gcp.gemini' }

export function clipped(text: string): string {
  const more = text.length - MAX_TEXT_CHARS
  return more > 0 ? `${text.slice(0, MAX_TEXT_CHARS).toWellFormed()}… (${more} more characters)` : text
}

/** A message in the conventions' form. */
export function messages(role: 'user' | 'assistant', text: string, more: { parts?: object[]; finish?: string } = {}) {
  const parts = [...(text ? [{ type: 'text', content: clipped(text) }] : []), ...(more.parts ?? [])]
  return JSON.stringify([{ role, parts, finish_reason: more.finish }])
}

/** The conventions have no name for a cost. Several backends read `gen_ai.usage.cost`, where unknown must not be zero. */
export function costAttributes(charges: Pick<Spend, 'costNano' | 'basis'>[]): Attributes {
  if (charges.length === 0) return {}
  const nano = charges.reduce((sum, { costNano }) => sum + costNano, 0)
  const basis = charges.map(({ basis }) => basis).reduce(weakest)
  return {
    'gen_ai.usage.cost': basis === 'unknown' ? undefined : nano / 1e9,
    'switchboard.cost.nano_usd': nano,
    'switchboard.cost.basis': basis,
  }
}

export function chatAttributes(record: TracedRun, agentId: string, charge: Charge): Attributes {
  const agent = record.team.agents[agentId]
  const named = agent && modelOf(record.team, agent)
  const spec = named === 'default' ? record.defaultModel : named === 'none' ? undefined : named
  // The default model may have been changed since the run.
  const used = spec?.id === charge.model ? spec : undefined
  return {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': used ? (PROVIDER_NAMES[used.provider] ?? used.provider) : 'unknown',
    'server.address': used && URL.parse(used.baseUrl ?? VENDORS[used.provider]?.origin ?? '')?.hostname,
    'gen_ai.request.model': charge.model,
    'gen_ai.conversation.id': record.run.contextId,
    'gen_ai.usage.input_tokens': charge.inputTokens,
    'gen_ai.usage.cache_read.input_tokens': charge.cachedInputTokens,
    'gen_ai.usage.cache_creation.input_tokens': charge.cacheWriteTokens,
    'gen_ai.usage.output_tokens': charge.outputTokens,
    'gen_ai.usage.reasoning.output_tokens': charge.reasoningTokens,
    'switchboard.receipt.id': charge.id,
    'switchboard.wallet.owner': charge.owner,
    ...costAttributes([charge]),
    ...chatContent(record, charge),
  }
}

function chatContent({ content }: TracedRun, { transcriptId }: Charge): Attributes {
  if (!content || transcriptId === null) return {}
  const { request, reply = '{}' } = content.transcripts.read(transcriptId)
  const { text = '', calls = [], finish }: Partial<Turn> = JSON.parse(reply)
  const reason = finish ? (calls.length > 0 ? 'tool_call' : FINISH_REASONS[finish]) : 'error'
  const parts = calls.map(({ id, name, args }) => ({ type: 'tool_call', id, name, arguments: clipped(args) }))
  return {
    'switchboard.request': clipped(request),
    'gen_ai.output.messages': messages('assistant', text, { parts, finish: reason }),
  }
}
