import type { Json } from './a2a.ts'

export const DIALECTS = ['1.0', '0.3', 'early'] as const
export const BINDINGS = ['JSONRPC', 'HTTP+JSON', 'GRPC'] as const
export type Dialect = (typeof DIALECTS)[number]
export type Binding = (typeof BINDINGS)[number]

/** Something in a card or a reply that goes against the specification. `section` is its place there, such as "3.1.2". */
export interface Finding {
  severity: 'error' | 'warning'
  message: string
  section?: string
}

export interface RemoteInterface {
  url: string
  binding: string
  dialect: Dialect
}

/** An outside agent's card, as far as it could be read. All of its text is the other side's. */
export interface CardReport {
  /** Where the card was found. */
  cardUrl: string
  name: string
  description: string
  skills: { id: string; name: string; description: string }[]
  streaming: boolean
  needsCredential: boolean
  /** Undefined for a card without signatures. */
  signature?: 'valid' | 'invalid' | 'unchecked'
  interfaces: RemoteInterface[]
  /** The one that would be used; undefined if none can be. */
  chosen?: RemoteInterface
  /** The card names another origin than its own. Either address works as the agent's `endpoint`, once chosen. */
  mismatch?: { named: string; here: string }
  findings: Finding[]
  raw: Json
}

/** A saved outside agent, ready to be dragged onto a canvas. */
export interface DirectoryEntry {
  url: string
  name: string
  description: string
  dialect: Dialect
  endpoint?: string
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)
}

/**
 * An interface's address as a URL; undefined if it is none, or holds a password. gRPC's usual `host:port` means TLS,
 * except on this machine.
 */
export function addressOf(text: string): URL | undefined {
  const bare = /^[^/\s]+:\d+$/.test(text)
  const url = URL.parse(bare ? `http://${text}` : text.replace(/^grpc(s?):/, 'http$1:'))
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined
  return bare && !isLoopback(url.hostname) ? new URL(`https://${text}`) : url
}
