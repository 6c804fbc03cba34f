import { isLoopback, type ModelSpec, modelSchema, type Price } from '../../agents/domain/model-spec.ts'
import { parseUsd } from '../../agents/domain/money.ts'
import { BUILTIN, type Preset, presetOf } from './presets.ts'

export const RATE_NAMES = {
  input: 'Input',
  cachedInput: 'Cached input',
  cacheWrite: 'Cache write',
  output: 'Output',
} as const satisfies Record<keyof Price, string>
export const RATE_KINDS = Object.keys(RATE_NAMES) as (keyof Price)[]

/** A model as it is being typed. */
export interface ModelDraft extends Record<keyof Price, string> {
  preset: Preset
  provider: ModelSpec['provider']
  baseUrl: string
  id: string
  apiKeyEnv: string
  contextTokens: string
  reasoning: ModelSpec['reasoning']
  file: string | undefined
  pricing: 'free' | 'catalogue' | 'typed'
  /** False while `pricing` is only what the preset suggests. */
  priceChosen: boolean
}

export type DraftErrors = Partial<Record<keyof ModelDraft, string>>

export function presetDraft(preset: Preset): ModelDraft {
  const { provider, baseUrl } = preset
  const blank = {
    id: '',
    apiKeyEnv: '',
    contextTokens: '',
    reasoning: undefined,
    file: undefined,
    input: '',
    cachedInput: '',
    cacheWrite: '',
    output: '',
  }
  return { ...blank, preset, provider, baseUrl, pricing: defaultPricing(preset, baseUrl), priceChosen: false }
}

export function draftOf(model: ModelSpec | null | undefined): ModelDraft {
  if (!model) return presetDraft(BUILTIN)
  const { provider, id, baseUrl = '', apiKeyEnv = '', reasoning, file, price } = model
  const contextTokens = String(model.contextTokens ?? '')
  const draft = {
    ...presetDraft(presetOf(model)),
    provider,
    id,
    baseUrl,
    apiKeyEnv,
    contextTokens,
    reasoning,
    file,
    priceChosen: price !== 'free',
  }
  if (typeof price !== 'object') return { ...draft, pricing: price ?? 'catalogue' }
  const digits = { useGrouping: false, maximumFractionDigits: 9 }
  for (const kind of RATE_KINDS) draft[kind] = price[kind]?.toLocaleString('en-US', digits) ?? ''
  return { ...draft, pricing: 'typed' }
}

/** "Free" that came with a local preset must not follow the user to a server that bills. */
export function withAddress(draft: ModelDraft, baseUrl: string): ModelDraft {
  const pricing = draft.priceChosen ? draft.pricing : defaultPricing(draft.preset, baseUrl)
  return { ...draft, baseUrl, pricing }
}

function defaultPricing(preset: Preset, baseUrl: string): ModelDraft['pricing'] {
  return preset.local && isLoopback(baseUrl) ? 'free' : 'catalogue'
}

/** The model that a draft describes, or what is wrong with it, field by field. */
export function readDraft(draft: ModelDraft): { model?: ModelSpec; errors: DraftErrors } {
  const errors: DraftErrors = {}
  // People paste the endpoint as often as the base address.
  const baseUrl = draft.baseUrl.trim().replace(/(\/chat\/completions|\/responses|\/messages)?\/?$/, '')
  const apiKeyEnv = draft.apiKeyEnv.trim()
  const contextTokens = draft.contextTokens.trim()
  const price = draft.pricing === 'typed' ? readRates(draft, errors) : draft.pricing === 'free' && 'free'
  const parsed = modelSchema.safeParse({
    provider: draft.provider,
    id: draft.id.trim(),
    ...((baseUrl || draft.provider === 'openai-compatible') && { baseUrl }),
    ...(apiKeyEnv && { apiKeyEnv }),
    ...(contextTokens && { contextTokens: readTokens(contextTokens) }),
    ...(draft.reasoning && { reasoning: draft.reasoning }),
    ...(draft.file && { file: draft.file }),
    ...(price && { price }),
  })
  for (const { path, message } of parsed.error?.issues ?? []) {
    const [field] = path
    if (field === 'id')
      errors.id =
        draft.preset === BUILTIN
          ? 'Download a model, or choose a file.'
          : 'Type the model’s id, or list the server’s models and pick one.'
    if (field === 'contextTokens') errors.contextTokens = 'Give a number of tokens, such as 32000 or 32k.'
    if (field === 'baseUrl' || field === 'apiKeyEnv')
      errors[field] ??= `${message.replace(/^./, (c) => c.toUpperCase())}.`
  }
  return { model: Object.keys(errors).length === 0 ? parsed.data : undefined, errors }
}

/** The server alone, for the calls that need no model id or price. */
export function readServer(draft: ModelDraft): ReturnType<typeof readDraft> {
  return readDraft({ ...draft, id: 'any', contextTokens: '', pricing: 'free' })
}

/** 32000, 32,000 or 32k. */
function readTokens(text: string): number {
  const [, digits, thousands] = /^(\d+|\d{1,3}(?:[,. ]\d{3})+) ?(k)?$/i.exec(text) ?? []
  return Number(digits?.replace(/\D/g, '')) * (thousands ? 1000 : 1)
}

export function readRates(draft: ModelDraft, errors: DraftErrors): Partial<Price> {
  const rates: Partial<Price> = {}
  for (const kind of RATE_KINDS) {
    const nano = parseUsd(draft[kind])
    if (nano !== undefined) rates[kind] = nano / 1e9
    else if (draft[kind].trim() || kind === 'input' || kind === 'output') errors[kind] = 'Give dollars, such as 0.25.'
  }
  return rates
}
