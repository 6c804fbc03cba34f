import type { ModelSpec } from '../../agents/domain/model-spec.ts'

export interface Preset {
  name: string
  provider: ModelSpec['provider']
  baseUrl: string
  /** It runs on the user's own machine: no key, and nothing to pay. */
  local: boolean
  hint: string
}

const provider = 'openai-compatible'

export const OTHER: Preset = {
  name: 'Other',
  provider,
  baseUrl: '',
  local: false,
  hint: 'Any OpenAI-compatible server. The address usually ends in /v1.',
}

export const OLLAMA: Preset = {
  name: 'Ollama',
  provider,
  baseUrl: 'http://127.0.0.1:11434/v1',
  local: true,
  hint: 'Start Ollama and pull a model that can call tools.',
}

export const PRESETS: Preset[] = [
  OLLAMA,
  {
    name: 'LM Studio',
    provider,
    baseUrl: 'http://127.0.0.1:1234/v1',
    local: true,
    hint: 'Load a model in LM Studio and start its local server.',
  },
  {
    name: 'llama.cpp',
    provider,
    baseUrl: 'http://127.0.0.1:8080/v1',
    local: true,
    hint: 'Start llama-server with --jinja, so that the model can call tools.',
  },
  {
    name: 'OpenRouter',
    provider,
    baseUrl: 'https://openrouter.ai/api/v1',
    local: false,
    hint: 'Needs a key from your OpenRouter account.',
  },
  OTHER,
]

export function presetOf(model: ModelSpec): Preset {
  return PRESETS.find(({ baseUrl }) => baseUrl === model.baseUrl) ?? OTHER
}
