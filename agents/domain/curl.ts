import { isJsonObject, type Json } from './a2a.ts'
import { callerNameOf } from './serving.ts'
import type { EnvelopeDetail } from './wire.ts'

/** What stands in the journal for a credential, in a header and in an address. */
const REMOVED = /\[removed\]|%5Bremoved%5D/
/** Headers that curl sets itself, or that describe a connection which is over. */
const NOT_REPEATED =
  /^(host|connection|keep-alive|expect|te|upgrade|cookie|(content|transfer|accept)-encoding|content-length|(sec|proxy)-.*)$/
/** Anything else could be read by curl as the name of a file. */
const HEADER_NAME = /^[a-z0-9][\w.-]*$/
/** A terminal acts on these when they are pasted, even between quotes. */
const CONTROL = /\p{Cc}/u
/** Linux takes 128 kB in one argument, and a character has up to three bytes. */
const MAX_ARGUMENT_CHARS = 40_000

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`
const quoteWithToken = (text: string) =>
  text
    .split(REMOVED)
    .map((piece) => piece && quote(piece))
    .join('"$TOKEN"')

/**
 * A request as a command for a POSIX shell, with `$TOKEN` for its credential. One that was sent to an agent of ours is
 * aimed at `servedUrl`. Undefined for what curl cannot send.
 */
export function curlOf({ row, body, carriage }: EnvelopeDetail, servedUrl: string): string | undefined {
  if (row.kind !== 'request' || carriage?.binding === 'GRPC') return undefined
  const url = URL.parse(carriage?.url ?? `/agents/${encodeURIComponent(row.to)}/a2a`, servedUrl)
  if (!url || !/^https?:$/.test(url.protocol)) return undefined
  // A caller chooses the Host header, and so must not choose where the token goes.
  const ours = !carriage || callerNameOf(row.from) !== undefined
  const address = ours ? new URL(servedUrl).origin + url.pathname + url.search : url.href

  const sent: Json = JSON.parse(body)
  const data = typeof sent === 'string' ? sent : sent === null ? '' : JSON.stringify(carriage ? sent : noContext(sent))
  const headers = { ...(carriage ? carriage.headers : { 'a2a-version': '1.0' }) }
  if (data) headers['content-type'] ??= 'application/json'
  if (ours && !headers['x-api-key']) headers.authorization = '[removed]'
  const verb = carriage?.verb ?? 'POST'
  const piped = data.length > MAX_ARGUMENT_CHARS || CONTROL.test(data)

  const lines = [
    `curl -sSNg -X ${/^[A-Z]+$/.test(verb) ? verb : 'POST'} ${quoteWithToken(address)}`,
    ...Object.entries(headers).flatMap(([name, value]) => headerOption(name, value)),
    ...(data ? [piped ? '--data-binary @-' : `--data-raw ${quote(data)}`] : []),
  ]
  return (piped ? `printf -- ${quote(printfFormat(data))} |\n` : '') + lines.join(' \\\n  ')
}

function headerOption(name: string, value: string): string[] {
  if (NOT_REPEATED.test(name) || !HEADER_NAME.test(name) || CONTROL.test(value)) return []
  if (value !== '[removed]') return [`-H ${quote(`${name}: ${value}`)}`]
  return [`-H "${name}: ${name === 'authorization' ? 'Bearer ' : ''}$TOKEN"`]
}

/** The contexts of local traffic are the owner's, and the server would refuse one to a caller. */
function noContext(request: Json): Json {
  if (!isJsonObject(request) || !isJsonObject(request.params) || !isJsonObject(request.params.message)) return request
  const { contextId: _, ...message } = request.params.message
  return { ...request, params: { ...request.params, message } }
}

function printfFormat(text: string): string {
  const octal = (letter: string) =>
    Array.from(new TextEncoder().encode(letter), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')
  return text.replace(/[\\%]/g, '$&$&').replace(/\p{Cc}/gu, octal)
}
