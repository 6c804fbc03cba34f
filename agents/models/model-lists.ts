import { isLoopback } from '../domain/model-spec.ts'
import { Refusal } from '../domain/refusal.ts'
import { chatCompletions } from './chat-completions.ts'
import { type Endpoint, urlOf } from './endpoint.ts'
import { explainFault } from './explain-fault.ts'
import { ModelFault } from './model-fault.ts'
import type { Transport } from './transport.ts'

const LIST_MS = 15_000
const DISCOVER_MS = 2000

export async function listModels(transport: Transport, endpoint: Endpoint): Promise<string[]> {
  try {
    return await fetchIds(transport, endpoint, LIST_MS)
  } catch (error) {
    if (error instanceof ModelFault && error.status !== 404) throw explainFault(error, endpoint)
    throw new Refusal('model-failed', `${endpoint.address} gave no list of models. Most addresses end in /v1.`)
  }
}

/** Those of the addresses at which an OpenAI-compatible server runs. It looks on this computer only, and sends no key. */
export async function discover(
  transport: Transport,
  addresses: string[],
): Promise<{ address: string; ids: string[] }[]> {
  const found = addresses.filter(isLoopback).map((address) =>
    fetchIds(transport, { adapter: chatCompletions, address, key: undefined }, DISCOVER_MS).then(
      (ids) => [{ address, ids }],
      () => [],
    ),
  )
  return (await Promise.all(found)).flat()
}

async function fetchIds(transport: Transport, { adapter, address, key }: Omit<Endpoint, 'spec'>, timeoutMs: number) {
  const get = { url: urlOf(address, adapter.modelsPath), headers: adapter.headers(key) }
  return adapter.readModels(await transport.json({ ...get, signal: AbortSignal.timeout(timeoutMs) })).sort()
}
