import type { Json, JsonObject } from '../domain/a2a.ts'
import type { Dialect } from '../domain/remote.ts'
import { listIn, objectIn, textIn } from './foreign-json.ts'

/** Where a card wants the token. */
export type Scheme = { place: 'bearer' | 'basic' } | { place: 'header' | 'query' | 'cookie'; name: string }

export interface Credential {
  headers: Record<string, string>
  query: Record<string, string>
  /** Each form in which the token travels. */
  secrets: string[]
}

/** Headers that steer the request itself. A card cannot have the token put there. */
const RESERVED = /^(host|connection|upgrade|expect|accept|te|keep-alive|(content|transfer|a2a|grpc)-.*)$/i

/** Each way in which a card lets a caller in, as the names of the schemes that it takes. */
export function requirementsOf(card: JsonObject): string[][] {
  const ways = [...listIn(card.securityRequirements), ...listIn(card.security)]
  return ways.map((way) => Object.keys(objectIn(objectIn(way).schemes ?? way)))
}

/** The first scheme that a single token can satisfy, the required ones first. */
export function schemeOf(card: JsonObject): Scheme | undefined {
  const schemes = objectIn(card.securitySchemes)
  return [...requirementsOf(card).flat(), ...Object.keys(schemes)]
    .map((name) => readScheme(schemes[name]))
    .find(Boolean)
}

function readScheme(value: Json | undefined): Scheme | undefined {
  const outer = objectIn(value)
  const inner = outer.apiKeySecurityScheme ?? outer.httpAuthSecurityScheme ?? objectIn(outer.scheme).value
  const { name, location, in: where = location, scheme } = objectIn(inner ?? outer)
  const place = (['header', 'query', 'cookie'] as const).find((known) => known === textIn(where)?.toLowerCase())
  if (place)
    return typeof name === 'string' && /^[\w.-]+$/.test(name) && !RESERVED.test(name) ? { place, name } : undefined
  if (textIn(scheme)?.toLowerCase() === 'basic') return { place: 'basic' }
  const isBearer = textIn(scheme) || /oauth2|openIdConnect/i.test([textIn(outer.type), ...Object.keys(outer)].join())
  return isBearer ? { place: 'bearer' } : undefined
}

export function credentialFor(token: string | undefined, scheme: Scheme | undefined, dialect: Dialect): Credential {
  if (!token) return { headers: {}, query: {}, secrets: [] }
  const bare = token.replace(/^Bearer\s+/i, '')
  const inHeaders = (headers: Record<string, string>, secret = bare) => ({
    headers,
    query: {},
    secrets: [bare, secret],
  })
  switch (scheme?.place) {
    case 'header':
      return inHeaders({ [scheme.name.toLowerCase()]: token })
    case 'cookie':
      return inHeaders({ cookie: `${scheme.name}=${token}` })
    case 'query':
      return { headers: {}, query: { [scheme.name]: token }, secrets: [token, encodeURIComponent(token)] }
    case 'basic': {
      const encoded = token.includes(':') ? Buffer.from(token).toString('base64') : token
      return inHeaders({ authorization: `Basic ${encoded}` }, encoded)
    }
    default:
      // Early servers differ on the header, and their cards do not say.
      return inHeaders({
        authorization: `Bearer ${bare}`,
        ...(!scheme && dialect === 'early' && { 'x-api-key': bare }),
      })
  }
}
