import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { Refusal } from '../domain/refusal.ts'
import { addressOf } from '../domain/remote.ts'
import { withoutSecrets } from '../store/wiretap.ts'
import { clip, listIn, objectIn, textIn } from './foreign-json.ts'
import type { Arrival, Http, Outgoing } from './http.ts'
import { isFault, RemoteFault } from './remote-fault.ts'

export const MAX_CARD_BYTES = 2 ** 20
const MAX_REDIRECTS = 3
const CARD = '/.well-known/agent-card.json'
const OLD_CARD = '/.well-known/agent.json'

export interface FoundCard {
  raw: JsonObject
  url: URL
  /** It came from the method `agent/getCard`, so `url` is also where the agent answers. */
  byMethod: boolean
}

interface Spot {
  url: URL
  byMethod?: boolean
  /** A card above the given path may be another agent's. It counts only if it names this path. */
  mustName?: string
}

/** An address as a person pastes it. */
export function pastedAddress(text: string): URL {
  const typed = text.trim()
  const [, host = typed, path = ''] = /^([^/:]+:\d+)(\/.*)$/.exec(typed) ?? []
  const base = addressOf(/:\/\/|:\d+$/.test(host) ? host : `https://${host}`)
  if (base) return path ? new URL(base.origin + path) : base
  throw new Refusal('bad-input', 'Give an address that starts with http:// or https://, and has no password in it.')
}

/** Looks in each place where a dialect keeps its card, and never leaves the origin. The token is shown only if asked for. */
export async function findCard(http: Http, given: URL, token: string | undefined, signal: AbortSignal) {
  const misses: string[] = []
  let locked = false
  for (const spot of spotsFor(given)) {
    const looked = await look(http, spot, token, signal).catch((error: unknown) => {
      if (isFault(error, 'oversized')) return error.message
      throw error
    })
    if (typeof looked === 'string') {
      misses.push(`${spot.url.pathname}: ${looked}`)
      continue
    }
    const { url, status = 0, body, headers } = looked
    const raw = spot.byMethod ? objectIn(body).result : body
    const found = status === 200 && isCard(raw)
    if (found && names(raw, spot.mustName)) return { raw, url, byMethod: spot.byMethod ?? false } satisfies FoundCard
    locked ||= status === 401 && !spot.mustName && url.pathname.endsWith('.json')
    const miss = found ? "another agent's card" : describeMiss(status, body, headers?.location?.toString())
    misses.push(`${spot.byMethod ? 'agent/getCard at ' : ''}${url.pathname}: ${miss}`)
  }
  const where = withoutSecrets(given.href)
  if (locked) throw new RemoteFault('unauthenticated', `${where} shows its card only to those with a valid token.`)
  const tried = misses.map((miss) => `\n- ${miss}`).join('')
  throw new RemoteFault('refused', `There is no agent card at ${where}. Check the address. These were tried:${tried}`)
}

function spotsFor(given: URL): Spot[] {
  const at = (path: string, search = given.search) => new URL(given.origin + path + search)
  const path = given.pathname.replace(/\/+$/, '')
  if (path.endsWith('.json')) return [{ url: given }]
  // Only the older address knows `agentId`: the newer one would give the server's first agent.
  const files = given.searchParams.has('agentId') ? [OLD_CARD] : [CARD, OLD_CARD]
  const spots: Spot[] = files.map((file) => ({ url: at(path + file) }))
  if (path) {
    const cut = path.lastIndexOf('/')
    const above = [...new Set([path.slice(0, cut), ''])].flatMap((parent) => files.map((file) => at(parent + file)))
    const byId = at(OLD_CARD, `?agentId=${path.slice(cut + 1)}`)
    spots.push({ url: given }, ...[...above, byId].map((url) => ({ url, mustName: path })))
  }
  return [...spots, { url: given, byMethod: true }, { url: at(`${path}/jsonrpc`), byMethod: true }]
}

async function look(http: Http, spot: Spot, token: string | undefined, signal: AbortSignal) {
  const request: Outgoing = {
    verb: spot.byMethod ? 'POST' : 'GET',
    url: spot.url,
    headers: { accept: 'application/json', 'content-type': 'application/json', 'a2a-version': '1.0' },
    body: spot.byMethod ? { jsonrpc: '2.0', id: 1, method: 'agent/getCard', params: {} } : undefined,
  }
  for (let hops = 0; ; hops++) {
    const arrival: Arrival = await http.fetch(request, signal, MAX_CARD_BYTES)
    const { status = 0, headers } = arrival
    const next = status >= 300 && status < 400 && URL.parse(String(headers?.location), request.url.href)
    if (next && next.origin === spot.url.origin && hops < MAX_REDIRECTS) request.url = next
    else if ((status === 401 || status === 403) && token && !request.headers.authorization) {
      Object.assign(request.headers, { authorization: `Bearer ${token}`, 'x-api-key': token })
    } else return { ...arrival, url: request.url }
  }
}

function isCard(value: Json | undefined): value is JsonObject {
  if (!isJsonObject(value)) return false
  const marks = ['name', 'skills', 'capabilities', 'supportedInterfaces', 'url', 'protocolVersion']
  return marks.filter((mark) => mark in value).length >= 2
}

function names(card: JsonObject, path: string | undefined): boolean {
  if (path === undefined) return true
  return [card, ...listIn(card.supportedInterfaces), ...listIn(card.additionalInterfaces)].some(
    (entry) => addressOf(textIn(objectIn(entry).url) ?? '')?.pathname.replace(/\/+$/, '') === path,
  )
}

function describeMiss(status: number, body: Json, location: string | undefined): string {
  if (location) return `a redirect to ${clip(withoutSecrets(location), 200)}; use that address if you trust it`
  if (status !== 200) return `HTTP ${status}`
  if (typeof body !== 'string') return 'JSON that is not a card'
  return body.trimStart().startsWith('<') ? 'a web page' : 'not valid JSON'
}
