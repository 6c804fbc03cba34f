import type { IncomingHttpHeaders } from 'node:http'
import { isIP } from 'node:net'
import { hostname } from 'node:os'

export const isWildcard = (host: string) => host === '0.0.0.0' || host === '::'

export const isLoopback = (host: string) =>
  host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'))

/** Why a request to a server bound to `boundHost` must be refused, if it must. */
export function objectionTo(
  { host, origin }: IncomingHttpHeaders,
  boundHost: string,
  { publicUrl, allowOrigins }: { publicUrl?: string; allowOrigins?: string[] } = {},
): string | undefined {
  const asked = URL.parse(`http://${host ?? ''}`)
  const isPublic = publicUrl && asked?.hostname === new URL(publicUrl).hostname
  if (!asked || !(isPublic || isOwnName(asked.hostname.replace(/^\[|\]$/g, ''), boundHost))) {
    return 'Switchboard does not answer to this host name. Use the address that it printed, or name this one with --host.'
  }
  if (origin !== undefined && URL.parse(origin)?.host !== asked.host && !allowOrigins?.includes(origin)) {
    return `Switchboard does not answer pages from another origin${allowOrigins ? ', unless its owner allows it' : ''}.`
  }
  return undefined
}

/**
 * A stranger's domain can be pointed at this machine, and its pages would then count as ours. A numeric address cannot.
 * The port is left free, since a tunnel may change it.
 */
function isOwnName(name: string, boundHost: string): boolean {
  if (isLoopback(name) || name === boundHost.toLowerCase()) return true
  return !isLoopback(boundHost) && (isIP(name) !== 0 || name === hostname().toLowerCase())
}
