import { Refusal } from '../domain/refusal.ts'
import { addressOf, BINDINGS, type Binding, type Dialect } from '../domain/remote.ts'
import { withoutSecrets } from '../store/wiretap.ts'
import { chooseInterface, isGrpcAddress, isSameServer, mismatchOf, type Overrides } from './choose-interface.ts'
import type { Scheme } from './credential.ts'
import { clip } from './foreign-json.ts'
import type { Card } from './read-card.ts'

/** Where and how an agent is called. Its origin is always one that the team file names. */
export interface Route {
  url: URL
  binding: Binding
  dialect: Dialect
  streaming: boolean
  tenant?: string
  scheme?: Scheme
}

/** One route; or, where the card leaves its dialect open, those to try while the agent says "no such method". */
export function routesTo(card: Card | undefined, overrides: Overrides): [Route, ...Route[]] {
  const { endpoint } = overrides
  const chosen = card && chooseInterface(card.interfaces, card.url, overrides)
  const url = endpoint === undefined ? ownAddress(card, overrides) : addressOf(endpoint)
  if (!url) throw new Refusal('bad-team', 'The "endpoint" is not an address. Give a URL, or host:port for gRPC.')
  const listed = endpoint !== undefined && isGrpcAddress(endpoint) ? 'GRPC' : chosen?.binding
  const route: Route = {
    url,
    binding: overrides.binding ?? BINDINGS.find((known) => known === listed) ?? 'JSONRPC',
    dialect: overrides.dialect ?? chosen?.dialect ?? '1.0',
    streaming: card?.report.streaming ?? false,
    tenant: chosen?.tenant,
    scheme: card?.scheme,
  }
  if (route.dialect === 'early') route.binding = 'JSONRPC'
  if (!card || card.versioned || route.binding !== 'JSONRPC') return [route]
  const others: Route[] = overrides.dialect ? [] : [{ ...route, dialect: route.dialect === 'early' ? '0.3' : 'early' }]
  if (endpoint === undefined && url.pathname === '/') others.push({ ...route, url: new URL('/jsonrpc', url) })
  return [route, ...others]
}

function ownAddress(card: Card | undefined, overrides: Overrides): URL | undefined {
  const chosen = card && chooseInterface(card.interfaces, card.url, overrides)
  if (!chosen || (overrides.binding && chosen.binding !== overrides.binding)) {
    const lacking = overrides.binding ? `no ${overrides.binding} interface` : 'no interface that can be used'
    throw new Refusal('remote-failed', `Its card lists ${lacking}. If you know its address, set that as "endpoint".`)
  }
  const named = addressOf(chosen.url)
  const mismatch = mismatchOf(chosen, card.url)
  if (!mismatch) return named
  if (named && isSameServer(named, card.url)) return addressOf(mismatch.here)
  const choices = [...new Set([mismatch.here, mismatch.named])].map((address) => clip(withoutSecrets(address), 300))
  throw new Refusal(
    'remote-failed',
    `Its card was found at ${card.url.origin} but names ${named?.origin}, so nothing was sent. ` +
      `Set the agent's "endpoint" to the address that you trust: ${choices.join(' or ')}`,
  )
}
