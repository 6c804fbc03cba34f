import type { Carriage, EnvelopeHead, Facts } from '../domain/events.ts'
import { SECRET_NAME } from '../domain/schema-fields.ts'
import type { Journal, Place } from './journal.ts'

const HIDDEN = '[removed]'

/** A message as it crossed the wire. A body that is not JSON is given as its text. */
export type Crossing = Facts['wire'] & {
  envelope: EnvelopeHead
  body: unknown
  carriage: Omit<Carriage, 'headers'> & { headers?: Record<string, string | string[] | number | undefined> }
}

/**
 * Records a message that came from or went to another program, less its credentials. `secrets` are values that must
 * not be kept wherever they turn up, as when the other side echoes one. Returns the entry's `seq`.
 */
export function recordCrossing(
  journal: Journal,
  place: Place,
  crossing: Crossing,
  secrets: readonly string[] = [],
): number {
  const { envelope, body, carriage, ...about } = crossing
  const headers = Object.entries(carriage.headers ?? {}).flatMap(([name, value]) =>
    value === undefined ? [] : [[name.toLowerCase(), SECRET_NAME.test(name) ? HIDDEN : String(value)]],
  )
  const clean = {
    ...carriage,
    url: carriage.url && withoutSecrets(carriage.url),
    headers: carriage.headers && Object.fromEntries(headers),
  }
  const kept = scrub({ about, body, carriage: clean }, secrets)
  return journal.append(place, { type: 'wire', ...kept.about }, { envelope, body: kept.body, carriage: kept.carriage })
    .seq
}

/** An address without its password, or the values of parameters that may be credentials. */
export function withoutSecrets(address: string): string {
  const url = URL.parse(address)
  if (!url || !(url.search || url.username || url.password)) return address
  Object.assign(url, { username: '', password: '' })
  for (const name of [...url.searchParams.keys()]) {
    if (SECRET_NAME.test(name) && name !== 'pageToken') url.searchParams.set(name, HIDDEN)
  }
  return url.href
}

export function scrub<Value>(value: Value, secrets: readonly string[]): Value {
  // A shorter one could be any word, and hiding that would garble the record.
  const telling = secrets.filter((secret) => secret.length >= 6)
  if (telling.length === 0) return value
  const json = JSON.stringify(value)
  if (!telling.some((secret) => json.includes(JSON.stringify(secret).slice(1, -1)))) return value
  const hide = (text: string) => telling.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
  return JSON.parse(json, (_, field) => (typeof field === 'string' ? hide(field) : field))
}
