import type { Json, JsonObject } from '../domain/a2a.ts'
import { addressOf, type CardReport, type Dialect, type RemoteInterface } from '../domain/remote.ts'
import { withoutSecrets } from '../store/wiretap.ts'
import { checkCard } from './check-card.ts'
import { chooseInterface, mismatchOf } from './choose-interface.ts'
import { requirementsOf, type Scheme, schemeOf } from './credential.ts'
import type { FoundCard } from './find-card.ts'
import { clip, listIn, objectIn, textIn } from './foreign-json.ts'

const MAX_SKILLS = 500
const MAX_INTERFACES = 50

interface CardInterface extends RemoteInterface {
  tenant?: string
}

export interface Card {
  report: CardReport
  url: URL
  interfaces: CardInterface[]
  /** False where the card gives no version, so that its dialect is a guess. */
  versioned: boolean
  scheme: Scheme | undefined
}

/** Reads whatever can be read of a card in any dialect, and lists what is wrong with it. It refuses nothing. */
export function readCard(found: FoundCard): Card {
  const { raw, url } = found
  const modern = listIn(raw.supportedInterfaces).length > 0
  const interfaces = modern ? interfacesOf(raw, url) : olderInterfacesOf(found)
  const chosen = chooseInterface(interfaces, url, {})
  const mismatch = chosen && mismatchOf(chosen, url)
  const skills = listIn(raw.skills).slice(0, MAX_SKILLS).map(objectIn)
  const required = requirementsOf(raw)
  const report: CardReport = {
    cardUrl: withoutSecrets(url.href),
    name: words(raw.name, 200) || url.host,
    description: words(raw.description, 4000),
    skills: skills.flatMap(({ id, name, description }) => {
      const known = words(id, 200) || words(name, 200)
      return known ? { id: known, name: words(name, 200) || known, description: words(description, 2000) } : []
    }),
    streaming: objectIn(raw.capabilities).streaming === true,
    needsCredential:
      (required.length > 0 && required.every((names) => names.length > 0)) ||
      listIn(objectIn(raw.authentication).schemes).some((name) => !/^(none|public)$/i.test(textIn(name) ?? 'none')),
    interfaces,
    chosen,
    mismatch,
    findings: [],
    raw,
  }
  report.findings = checkCard(found, report)
  return { report, url, interfaces, versioned: modern || 'protocolVersion' in raw, scheme: schemeOf(raw) }
}

const words = (value: Json | undefined, length: number) => clip(textIn(value)?.trim() ?? '', length)

/** Undefined for a version that we do not speak. 0.2 has the methods and shapes of 0.3. */
function dialectOf(version: Json | undefined): Dialect | undefined {
  const text = typeof version === 'number' ? String(version) : (textIn(version) ?? '')
  if (/^v?1(\.|$)/.test(text)) return '1.0'
  if (/^v?0\.[23](\.|$)/.test(text)) return '0.3'
  return /^v?0\.1(\.|$)/.test(text) ? 'early' : undefined
}

function interfacesOf(raw: JsonObject, cardUrl: URL): CardInterface[] {
  return listIn(raw.supportedInterfaces)
    .slice(0, MAX_INTERFACES)
    .map(objectIn)
    .flatMap((entry) => readInterface(entry, dialectOf(entry.protocolVersion || '1.0'), cardUrl))
}

function olderInterfacesOf({ raw, url, byMethod }: FoundCard): CardInterface[] {
  const early = url.searchParams.has('agentId') || 'authentication' in raw || /\/v1\/a2a\//.test(textIn(raw.url) ?? '')
  const dialect = 'protocolVersion' in raw ? dialectOf(raw.protocolVersion) : early ? 'early' : '0.3'
  const own = byMethod ? url.href : textIn(raw.url)
  const main = { url: own ?? null, transport: raw.preferredTransport ?? null }
  const all = [main, ...listIn(raw.additionalInterfaces).slice(0, MAX_INTERFACES).map(objectIn)].flatMap((entry) =>
    readInterface(entry, dialect, url),
  )
  return [...new Map(all.map((entry) => [`${entry.binding} ${entry.url}`, entry])).values()]
}

function readInterface(entry: JsonObject, dialect: Dialect | undefined, cardUrl: URL): CardInterface[] {
  const named = textIn(entry.url)?.trim() ?? ''
  const url = named.startsWith('/') ? (URL.parse(named, cardUrl.href)?.href ?? '') : named
  if (!dialect || !addressOf(url)) return []
  const spelt = (words(entry.protocolBinding ?? entry.transport, 100) || 'JSONRPC').toUpperCase()
  const binding = /^JSON.?RPC/.test(spelt) ? 'JSONRPC' : /^(REST|HTTP.?JSON)$/.test(spelt) ? 'HTTP+JSON' : spelt
  const tenant = textIn(entry.tenant)
  return [{ url, binding, dialect, ...(tenant && { tenant }) }]
}
