import { lookup as systemLookup } from 'node:dns'
import { isIP, type LookupFunction } from 'node:net'
import ipaddr from 'ipaddr.js'
import { Agent, buildConnector } from 'undici'
import { Refusal } from '../domain/refusal.ts'

export function isPublicAddress(address: string): boolean {
  return ipaddr.isValid(address) && ipaddr.process(address).range() === 'unicast'
}

function refusal(host: string): Refusal {
  return new Refusal('forbidden', `${host} is a private address, which a model or a caller may not reach.`)
}

/** Refuses what can be told from the address alone. Where a name leads is checked when it is connected to. */
export function screenUrl(address: string, allowPrivate = false): URL {
  const url = URL.parse(address)
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Refusal('bad-input', 'The address must start with http:// or https://.')
  }
  const host = url.hostname.replace(/^\[|\]$/g, '')
  const isPrivate = isIP(host) ? !isPublicAddress(host) : /(^|\.)localhost\.?$/.test(host)
  if (isPrivate && !allowPrivate) throw refusal(host)
  return url
}

/**
 * Connects only to public addresses. The check is made on the very address that is dialled, so neither a redirect nor
 * a name that changes its answer gets past it.
 */
export function guardedAgent(resolve: LookupFunction = systemLookup): Agent {
  const lookup: LookupFunction = (host, options, done) =>
    resolve(host, options, (error, found, family) => {
      if (error) return done(error, found, family)
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address)
      done(addresses.every(isPublicAddress) ? null : refusal(host), found, family)
    })
  const connect = buildConnector({ lookup })
  return new Agent({
    connect(options, done) {
      const host = options.hostname.replace(/^\[|\]$/g, '')
      if (isIP(host) && !isPublicAddress(host)) done(refusal(host), null)
      else connect(options, done)
    },
  })
}
