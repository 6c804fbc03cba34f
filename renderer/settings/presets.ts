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

export const BUILTIN: Preset = { name: 'Built-in', provider: 'builtin', baseUrl: '', local: true, hint: '' }

export const OLLAMA: Preset = {
  name: 'Ollama',
  provider,
  baseUrl: 'http://127.0.0.1:11434/v1',
  local: true,
  hint: 'Start Ollama and pull a model that can call tools.',
}

export const LM_STUDIO: Preset = {
  name: 'LM Studio',
  provider,
  baseUrl: 'http://127.0.0.1:1234/v1',
  local: true,
  hint: 'Load a model in LM Studio and start its local server.',
}

function vendor(name: string, provider: Preset['provider']): Preset {
  return {
    name,
    provider,
    baseUrl: '',
    local: false,
    hint: `Leave it empty, unless you reach ${name} through a gateway.`,
  }
}

export const PRESETS: Preset[] = [
  BUILTIN,
  vendor('OpenAI', 'openai'),
  vendor('Anthropic', 'anthropic'),
  vendor('Google', 'google'),
  OLLAMA,
  LM_STUDIO,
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
  return (
    PRESETS.find(
      (preset) =>
        preset.provider === model.provider && (preset.provider !== provider || preset.baseUrl === model.baseUrl),
    ) ?? OTHER
  )
}
