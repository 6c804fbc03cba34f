import { answer, unsupportedVersion } from './call.ts'
import { CURRENT, type Operation, readCurrent } from './dialect.ts'
import { HttpFault, restFailure } from './faults.ts'
import { Fields } from './fields.ts'
import { admitted, askedVersion, bodyOf, carried, type Inbound, requireVerb } from './inbound.ts'

const RESOURCES: [RegExp, Record<string, Operation['name']>][] = [
  [/^message:send$/, { POST: 'SendMessage' }],
  [/^message:stream$/, { POST: 'SendStreamingMessage' }],
  [/^tasks$/, { GET: 'ListTasks' }],
  [/^tasks\/(?<id>[^/]+):cancel$/, { POST: 'CancelTask' }],
  // The specification's text says POST, and its protocol definition GET.
  [/^tasks\/(?<id>[^/]+):subscribe$/, { GET: 'SubscribeToTask', POST: 'SubscribeToTask' }],
  [/^tasks\/(?<id>[^/]+)$/, { GET: 'GetTask' }],
  [
    /^tasks\/(?<taskId>[^/]+)\/pushNotificationConfigs$/,
    { GET: 'ListTaskPushNotificationConfigs', POST: 'CreateTaskPushNotificationConfig' },
  ],
  [
    /^tasks\/(?<taskId>[^/]+)\/pushNotificationConfigs\/(?<id>.+)$/,
    { GET: 'GetTaskPushNotificationConfig', DELETE: 'DeleteTaskPushNotificationConfig' },
  ],
  [/^extendedAgentCard$/, { GET: 'GetExtendedAgentCard' }],
]

/** The HTTP+JSON binding. */
export async function serveRest(inbound: Inbound): Promise<void> {
  const { site, request, query, path, outlet } = inbound
  const resource = path.resource ?? ''
  const [pattern, verbs] = RESOURCES.find(([known]) => known.test(resource)) ?? []
  if (!pattern || !verbs) throw new HttpFault(404, 'A2A has no such address. A message goes to /message:send.')
  requireVerb(inbound, ...Object.keys(verbs))
  const method = verbs[request.method ?? ''] ?? 'GetTask'

  await admitted(inbound, async (caller) => {
    const { body = null, fault } = request.method === 'POST' ? await bodyOf(inbound) : { body: null }
    const read = () => {
      const version = askedVersion(inbound)
      if (fault) throw fault
      if (version && version !== '1.0') throw unsupportedVersion(version, '1.0')
      const given = new Fields(body ?? Object.fromEntries(query), 'request').json
      return readCurrent(method, new Fields({ ...given, ...pattern.exec(resource)?.groups }, 'request'))
    }
    const call = { caller, binding: 'HTTP+JSON', codec: CURRENT, method, body } as const
    await answer(site, { ...carried(inbound), ...call, read, wrap: (result) => result, fail: restFailure }, outlet)
  })
}
