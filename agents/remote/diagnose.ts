import { v7 as uuid } from 'uuid'
import type { Line } from './line.ts'
import { RemoteFault } from './remote-fault.ts'
import type { Route } from './routes.ts'

const PROBE_MS = 5000

/**
 * Says why a send met "no such method". The other version is tried with a request for a task that does not exist, never
 * with the job: an agent that knows the method answers "no such task".
 */
export async function diagnose(fault: RemoteFault, route: Route, lineOn: (route: Route) => Line, signal: AbortSignal) {
  const dialect = route.dialect === '1.0' ? '0.3' : '1.0'
  const speaks = await lineOn({ ...route, dialect })
    .ask({ name: 'get', taskId: uuid() }, AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]))
    .then(
      () => true,
      (error: unknown) =>
        error instanceof RemoteFault && error.kind === 'refused' && /-32001|task.*not found/i.test(error.message),
    )
  const message = speaks
    ? `It was called in A2A ${route.dialect}, as its card or the team file says, but it speaks ${dialect}. The job did not run. Set the agent's "dialect" to "${dialect}".`
    : `${fault.message} It was called in A2A ${route.dialect} over ${route.binding} at ${route.url.origin}${route.url.pathname}, and the job did not run. If its card is wrong, set the agent's "dialect", "binding" or "endpoint".`
  return new RemoteFault('misaddressed', message)
}
