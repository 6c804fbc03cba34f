import { addressOf, BINDINGS, type CardReport, isLoopback, type RemoteInterface } from '../domain/remote.ts'
import type { Agent } from '../domain/team.ts'

export type Overrides = Pick<Agent, 'endpoint' | 'binding' | 'dialect'>

/** The first that we can use, as the specification asks; one on the card's own origin goes before any other. */
export function chooseInterface<Entry extends RemoteInterface>(
  interfaces: readonly Entry[],
  cardUrl: URL,
  { endpoint, binding, dialect }: Overrides,
): Entry | undefined {
  const wanted = endpoint === undefined ? undefined : addressOf(endpoint)
  const wishes: ((entry: Entry, url: URL | undefined) => boolean)[] = [
    (entry) => entry.binding === binding,
    (_, url) => wanted !== undefined && url?.href === wanted.href,
    (entry) => endpoint !== undefined && (entry.binding === 'GRPC') === isGrpcAddress(endpoint),
    (_, url) => (wanted ? url?.pathname === wanted.pathname : url?.origin === cardUrl.origin),
    (entry) => entry.dialect === dialect,
  ]
  let left = interfaces.filter((entry) => BINDINGS.some((known) => known === entry.binding))
  for (const wish of wishes) {
    const granted = left.filter((entry) => wish(entry, addressOf(entry.url)))
    if (granted.length > 0) left = granted
  }
  return left[0]
}

export const isGrpcAddress = (address: string) => !/^https?:\/\//i.test(address)

export function mismatchOf({ url: named, binding }: RemoteInterface, cardUrl: URL): CardReport['mismatch'] {
  const url = addressOf(named)
  if (!url || url.origin === cardUrl.origin) return undefined
  // gRPC has a port of its own, so only the host can be carried over.
  const here =
    binding === 'GRPC'
      ? `${cardUrl.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`
      : cardUrl.origin + url.pathname + url.search
  return { named, here }
}

/** `localhost` for `127.0.0.1` and the like: the card means the very server that it came from. */
export function isSameServer(named: URL, cardUrl: URL): boolean {
  const local = (host: string) => isLoopback(host) || host === '0.0.0.0' || host === '[::]'
  const samePort = named.port === cardUrl.port && named.protocol === cardUrl.protocol
  return samePort && local(named.hostname) && local(cardUrl.hostname)
}
