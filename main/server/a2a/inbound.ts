import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Caller } from '../../../agents/domain/serving.ts'
import { type Call, versionOf } from './call.ts'
import { HttpFault } from './faults.ts'
import type { HttpOutlet } from './http-outlet.ts'
import { readJson } from './request-body.ts'
import type { Site } from './site.ts'

/** An HTTP request that has found its route. */
export interface Inbound {
  site: Site
  request: IncomingMessage
  response: ServerResponse
  outlet: HttpOutlet
  query: URLSearchParams
  /** The named parts of its path. */
  path: Record<string, string | undefined>
}

export function requireVerb({ request }: Inbound, ...verbs: string[]): void {
  const allow = verbs.join(', ')
  if (!verbs.includes(request.method ?? '')) throw new HttpFault(405, `This address takes ${allow}.`, { allow })
}

/** Does the work as a request of the caller that the token names, within that caller's limits. */
export async function admitted({ site, request, outlet }: Inbound, work: (caller: Caller) => Promise<void> | void) {
  const caller = site.identify(request.headers)
  const release = site.workbench.callers.admit(caller)
  outlet.unread = site.workbench.callers.load(caller, 'reply')
  try {
    await work(caller)
  } finally {
    release()
  }
}

/** A body that cannot be read is a call too: it is refused, and recorded, like any other bad request. */
export function bodyOf(
  { site, request, response }: Inbound,
  caller?: Caller,
): Promise<{ body: unknown; fault?: HttpFault }> {
  return readJson(request, response, caller && site.workbench.callers.load(caller)).then(
    (body) => ({ body }),
    (fault) => {
      if (fault instanceof HttpFault) return { body: undefined, fault }
      throw fault
    },
  )
}

export function askedVersion({ request, query }: Inbound): string | undefined {
  return versionOf(request.headers['a2a-version'] ?? query.get('A2A-Version'))
}

export function carried({ request, path }: Inbound): Pick<Call, 'agent' | 'verb' | 'url' | 'headers'> {
  const { method: verb, headers, url } = request
  return { agent: path.agent, verb, url: `http://${headers.host}${url}`, headers }
}
