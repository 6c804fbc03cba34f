import { withoutSecrets } from '../store/wiretap.ts'
import { clip, objectIn, textIn } from './foreign-json.ts'
import type { Arrival } from './http.ts'
import { type FaultKind, RemoteFault } from './remote-fault.ts'

const METHOD_NOT_FOUND = -32601
const VERSION_NOT_SUPPORTED = -32009
/** The protocol's errors that are raised before any work. An internal error, -32603, is not among them. */
const TURNED_DOWN = [-32700, -32600, -32602, -32001, -32002, -32003, -32004, -32005, -32008]

/** The error in a reply of any binding, in plain words; undefined if there is none. */
export function faultIn({ body, status = 200, headers }: Arrival): RemoteFault | undefined {
  const reply = objectIn(body)
  // A failed task may have an `error` of its own, beside its status.
  if (status < 300 && (!reply.error || reply.status)) return undefined
  const error = objectIn(reply.error ?? reply)
  const code = typeof error.code === 'number' ? error.code : undefined
  const page = typeof body === 'string' && !body.trimStart().startsWith('<') ? body.trim() : undefined
  const said = clip(textIn(error.message) ?? textIn(reply.error) ?? textIn(reply.detail) ?? page ?? '', 500)
  const label = [status >= 300 && `HTTP ${status}`, code !== undefined && code < 0 && `error ${code}`]
    .filter(Boolean)
    .join(', ')
  const fault = (kind: FaultKind, what: string) =>
    new RemoteFault(kind, `${what}${label && ` (${label})`}${said ? `: ${said.replace(/\.$/, '')}` : ''}.`)

  if (status >= 300 && status < 400) {
    const target = clip(withoutSecrets(String(headers?.location ?? 'nowhere')), 200)
    return new RemoteFault(
      'refused',
      `It redirects to ${target}, and calls follow no redirect. If you trust that address, set it as "endpoint".`,
    )
  }
  if (status === 401) return fault('unauthenticated', 'It wants a valid token')
  if (status === 403) return fault('refused', 'It does not allow this call')
  if (status === 429) return fault('busy', 'It has too many requests for now')
  const noSuchPath = (status === 404 || status === 405 || status === 501) && !(code && code < 0) && !error.details
  if (
    code === METHOD_NOT_FOUND ||
    code === VERSION_NOT_SUPPORTED ||
    noSuchPath ||
    /VERSION_NOT_SUPPORTED/.test(JSON.stringify(error.details))
  ) {
    return fault('misaddressed', 'It does not know this method, version or path')
  }
  const turnedDown = TURNED_DOWN.includes(code ?? 0) || (status >= 400 && status < 500)
  return turnedDown ? fault('refused', 'It refused the request') : fault('failed', 'It had an error')
}
