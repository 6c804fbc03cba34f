import type { ModelSpec } from '../domain/model-spec.ts'
import { Refusal } from '../domain/refusal.ts'
import type { Secrets } from '../store/secrets.ts'
import { chatCompletions } from './chat-completions.ts'
import type { Adapter } from './model.ts'

/** Where a model's requests go, in which protocol and with which key. */
export interface Endpoint {
  spec: ModelSpec
  adapter: Adapter
  address: string
  key: string | undefined
}

export function endpointOf(spec: ModelSpec, secrets: Secrets): Endpoint {
  if (spec.provider !== 'openai-compatible') {
    throw new Refusal(
      'unsupported',
      `This version cannot call the provider "${spec.provider}". Use "openai-compatible" with its baseUrl.`,
    )
  }
  if (!spec.baseUrl) throw new Refusal('no-model', `The model "${spec.id}" has no address. Give it a baseUrl.`)
  return { spec, adapter: chatCompletions, address: spec.baseUrl, key: secrets.get(spec.baseUrl, spec.apiKeyEnv) }
}

export function urlOf({ address }: Endpoint, path: string): URL {
  const url = new URL(address)
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${path}`
  return url
}
