import { AgentCard, canonicalizeAgentCard } from '@a2a-js/sdk'
import { createLocalJWKSet, decodeProtectedHeader, EmbeddedJWK, flattenedVerify, type JSONWebKeySet } from 'jose'
import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import type { CardReport, Finding } from '../domain/remote.ts'
import { error, warning } from './check-card.ts'
import { type FoundCard, MAX_CARD_BYTES } from './find-card.ts'
import { listIn, objectIn, textIn } from './foreign-json.ts'
import type { Http } from './http.ts'

const MAX_SIGNATURES = 5

type Verdict = NonNullable<CardReport['signature']>

/** One good signature is enough. A key is taken from the signature itself or from the card's origin, and nowhere else. */
export async function checkSignatures(http: Http, card: FoundCard, signal: AbortSignal) {
  const entries = listIn(card.raw.signatures).slice(0, MAX_SIGNATURES).map(objectIn)
  const verdicts = await Promise.all(entries.map((entry) => verify(http, card, entry, signal)))
  const signature = (['valid', 'invalid'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'unchecked'
  const findings: Record<Verdict, Finding[]> = {
    valid: [],
    invalid: [error('8.4.3', 'The signature does not fit the card: it was changed after signing, or signed wrongly.')],
    unchecked: [warning('8.4.3', "The signature was not checked: its key is neither in it nor on the card's origin.")],
  }
  return { signature, findings: findings[signature] } as const
}

async function verify(http: Http, { raw, url }: FoundCard, entry: JsonObject, signal: AbortSignal): Promise<Verdict> {
  const jws = {
    protected: textIn(entry.protected),
    signature: textIn(entry.signature) ?? '',
    header: objectIn(entry.header),
  }
  try {
    const { jwk, jku = '/.well-known/jwks.json' } = { ...jws.header, ...decodeProtectedHeader(jws) }
    const key = jwk ? EmbeddedJWK : await keysAt(http, new URL(jku, url), url, signal).catch(() => undefined)
    if (!key) return 'unchecked'
    const payloads = signedForms(raw).map((form) => Buffer.from(form).toString('base64url'))
    await Promise.any(payloads.map((payload) => flattenedVerify({ ...jws, payload }, key)))
    return 'valid'
  } catch {
    return 'invalid'
  }
}

async function keysAt(http: Http, url: URL, cardUrl: URL, signal: AbortSignal) {
  if (url.origin !== cardUrl.origin) return undefined
  const { body } = await http.fetch({ verb: 'GET', url, headers: {} }, signal, MAX_CARD_BYTES)
  return createLocalJWKSet(body as unknown as JSONWebKeySet)
}

/** The specification keeps required fields that are empty, and the official SDK drops them. Either may have signed. */
function signedForms({ signatures, ...card }: JsonObject): string[] {
  // The SDK's form leaves out the fields of 0.3, so it would vouch for an older card without covering its address.
  if (listIn(card.supportedInterfaces).length === 0) return [canonical(card)]
  // It reads what it is given as JSON, so a card signed as its typed object comes out without the security schemes.
  const bySdk = [card as unknown as AgentCard, AgentCard.fromJSON(card)].map(canonicalizeAgentCard)
  return [canonical(card), ...bySdk]
}

function canonical(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`
  if (!isJsonObject(value)) return JSON.stringify(value)
  const fields = Object.keys(value).sort()
  return `{${fields.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`).join()}}`
}
