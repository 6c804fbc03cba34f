import { Refusal } from '../domain/refusal.ts'
import { SERVER_SLOT } from '../store/secrets.ts'

const HEADER_LINE = /^([\w!#$%&'*+.^`|~-]+)\s*[:=]\s*([\x20-\x7e]+)$/

/** Where traces are posted. A collector's base address gets the standard path. */
export function tracesUrl(address: string): string {
  const url = URL.parse(address.trim())
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Refusal('bad-input', 'Give the collector’s whole address, such as http://localhost:4318.')
  }
  if (url.username || url.password) {
    throw new Refusal('bad-input', 'An address is stored in the clear. Put the password in a header instead.')
  }
  const path = url.pathname.replace(/\/+$/, '')
  url.pathname = path.endsWith('/traces') ? path : `${path}/v1/traces`
  return url.href
}

/** A slot of its own, since a model's key may be filed under the same origin. */
export function headerSlot(url: string): string {
  return `${SERVER_SLOT}traces ${new URL(url).origin}`
}

/** One header a line, as `Name: value` or `Name=value`. A refusal never repeats the line, which holds a secret. */
export function parseHeaders(text: string): Record<string, string> {
  const pairs = text.split('\n').flatMap((line, index) => {
    if (!line.trim()) return []
    const [, name, value] = HEADER_LINE.exec(line.trim()) ?? []
    if (name && value) return [[name.toLowerCase(), value]]
    throw new Refusal('bad-input', `Line ${index + 1} of the headers is not of the form "Name: value", in plain ASCII.`)
  })
  return Object.fromEntries(pairs)
}

/** The exporter adds the environment's headers by itself. These blank them where they are meant for another collector. */
export function blankedHeaders(url: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const names = ['OTEL_EXPORTER_OTLP', 'OTEL_EXPORTER_OTLP_TRACES'].flatMap((prefix) => {
    const meantFor =
      env[`${prefix}_ENDPOINT`] || env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT
    if (URL.parse(meantFor ?? '')?.origin === new URL(url).origin) return []
    return (env[`${prefix}_HEADERS`] ?? '').split(',').map((pair) => pair.split('=')[0]?.trim() ?? '')
  })
  return Object.fromEntries(names.filter(Boolean).map((name) => [name, '']))
}
