import { type ModelSpec, VENDORS } from '../domain/model-spec.ts'
import { Pause, Refusal } from '../domain/refusal.ts'
import { keySlot, type Secrets } from '../store/secrets.ts'
import { anthropicMessages } from './anthropic-messages.ts'
import { chatCompletions } from './chat-completions.ts'
import { googleContent } from './google-content.ts'
import type { Adapter } from './model.ts'
import { openaiResponses } from './openai-responses.ts'

const ADAPTERS = {
  'openai-compatible': chatCompletions,
  openai: openaiResponses,
  anthropic: anthropicMessages,
  google: googleContent,
}

/** Where a model's requests go, in which protocol and with which key. */
export interface Endpoint {
  spec: ModelSpec
  adapter: Adapter
  address: string
  key: string | undefined
}

export function endpointOf(spec: ModelSpec, secrets: Secrets): Endpoint {
  if (spec.provider === 'builtin') throw new Refusal('bad-input', 'The built-in model has no address and no key.')
  const vendor = VENDORS[spec.provider]
  const base = spec.baseUrl ?? vendor?.origin
  if (!base) throw new Refusal('no-model', `The model "${spec.id}" has no address. Give it a baseUrl.`)
  // The vendors' own libraries differ on whether an address includes the version, so people write both.
  const address = vendor && !/\/v\d/.test(new URL(base).pathname) ? urlOf(base, vendor.version).href : base
  const key = [...new Set([spec.apiKeyEnv, ...keyVariables(spec, address)])]
    .map((name) => secrets.get(keySlot(address), name))
    .find(Boolean)
  return { spec, adapter: ADAPTERS[spec.provider], address, key }
}

/** A vendor's usual variable is read unasked only for that vendor's own address. */
function keyVariables({ provider, apiKeyEnv }: ModelSpec, address: string): string[] {
  if (apiKeyEnv) return [apiKeyEnv]
  const vendor = VENDORS[provider]
  return vendor && vendor.origin === new URL(address).origin ? vendor.variables : []
}

export function requireKey({ spec, address, key }: Endpoint): void {
  if (key || !(spec.apiKeyEnv || VENDORS[spec.provider])) return
  const { origin } = new URL(address)
  const [variable] = keyVariables(spec, address)
  const remedy = variable ? `Set ${variable}` : 'Name its variable with apiKeyEnv'
  const question = `${spec.id} needs a key for ${origin}. ${remedy} or enter the key, then resume.`
  throw new Pause({ kind: 'credential', question, origin: keySlot(origin) })
}

/** `route` may end in a query, which joins that of the address. */
export function urlOf(address: string, route: string): URL {
  const url = new URL(address)
  const [path, query] = route.split('?')
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${path}`
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value)
  return url
}
