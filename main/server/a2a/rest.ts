import { answer, unsupportedVersion } from './call.ts'
import { CURRENT, type Operation } from './dialect.ts'
import { failure03, V03_REST } from './dialect-03-rest.ts'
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
  [/^(extendedAgentCard|card)$/, { GET: 'GetExtendedAgentCard' }],
]

/** The HTTP+JSON binding. The paths of 0.3 start with "v1/", and it has no list of tasks. */
export async function serveRest(inbound: Inbound): Promise<void> {
  const { site, request, query, path, outlet } = inbound
  const { resource = '', older } = path
  const [codec, fail] = older ? [V03_REST, failure03] : [CURRENT, restFailure]
  const [pattern, verbs] = RESOURCES.find(([known]) => known.test(resource)) ?? []
  if (!pattern || !verbs || (older && resource === 'tasks'))
    throw new HttpFault(404, 'A2A has no such address. A message goes to /message:send.')
  requireVerb(inbound, ...Object.keys(verbs))
  const method = verbs[request.method ?? ''] ?? 'GetTask'

  await admitted(inbound, async (caller) => {
    const { body = null, fault } = request.method === 'POST' ? await bodyOf(inbound, caller) : { body: null }
    const read = () => {
      const version = askedVersion(inbound)
      if (fault) throw fault
      if (version && version !== codec.dialect) throw unsupportedVersion(version, codec.dialect)
      const given = new Fields(body ?? Object.fromEntries(query), 'request').json
      const reader = codec.methods[method] as (params: Fields) => Operation
      return reader(new Fields({ ...given, ...pattern.exec(resource)?.groups }, 'request'))
    }
    const call = { caller, binding: 'HTTP+JSON', codec, method, body } as const
    await answer(site, { ...carried(inbound), ...call, read, wrap: (result) => result, fail }, outlet)
  })
}
