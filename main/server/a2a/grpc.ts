import { once } from 'node:events'
import type { IncomingHttpHeaders } from 'node:http'
import { promisify } from 'node:util'
import * as sdk from '@a2a-js/sdk'
import { buildGrpcErrorMetadata, grpcStatusFor } from '@a2a-js/sdk/errors/grpc'
import { A2AService } from '@a2a-js/sdk/server/grpc'
import * as grpc from '@grpc/grpc-js'
import { messageOf, Refusal } from '../../../agents/domain/refusal.ts'
import { COST_EXTENSION } from '../../../agents/domain/serving.ts'
import { MAX_MESSAGE_BYTES } from '../../../agents/net/capped.ts'
import { objectionTo } from '../request-guard.ts'
import { answer, type Outlet, unsupportedVersion, versionOf, wantsCost } from './call.ts'
import { CURRENT, type Operation, readCurrent } from './dialect.ts'
import { type Failure, type Fault, faultOf, HttpFault } from './faults.ts'
import { Fields } from './fields.ts'
import { excessInProto } from './proto-bounds.ts'
import { checkDepth, refuseExcess } from './request-body.ts'
import { addressOf, type Site } from './site.ts'

type Codecs = [request: { toJSON(request: never): unknown }, reply: { fromJSON(json: never): unknown }]
type GrpcCall =
  grpc.ServerUnaryCall<{ tenant?: string }, unknown> | grpc.ServerWritableStream<{ tenant?: string }, unknown>

const CODECS: Record<Operation['name'], Codecs> = {
  SendMessage: [sdk.SendMessageRequest, sdk.SendMessageResponse],
  SendStreamingMessage: [sdk.SendMessageRequest, sdk.StreamResponse],
  GetTask: [sdk.GetTaskRequest, sdk.Task],
  ListTasks: [sdk.ListTasksRequest, sdk.ListTasksResponse],
  CancelTask: [sdk.CancelTaskRequest, sdk.Task],
  SubscribeToTask: [sdk.SubscribeToTaskRequest, sdk.StreamResponse],
  CreateTaskPushNotificationConfig: [sdk.TaskPushNotificationConfig, sdk.TaskPushNotificationConfig],
  GetTaskPushNotificationConfig: [sdk.GetTaskPushNotificationConfigRequest, sdk.TaskPushNotificationConfig],
  ListTaskPushNotificationConfigs: [
    sdk.ListTaskPushNotificationConfigsRequest,
    sdk.ListTaskPushNotificationConfigsResponse,
  ],
  DeleteTaskPushNotificationConfig: [sdk.DeleteTaskPushNotificationConfigRequest, { fromJSON: () => ({}) }],
  GetExtendedAgentCard: [sdk.GetExtendedAgentCardRequest, sdk.AgentCard],
}

/**
 * The gRPC binding, on the SDK's service definition and codecs. Its own service is not used: that one neither waits for
 * a slow reader nor notices one that has gone. A request's `tenant` names the agent.
 */
export async function listenGrpc(site: Site, host: string, port: number, httpPort: number) {
  const server = new grpc.Server({
    'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
    'grpc.keepalive_time_ms': 60_000,
    interceptors: [gate(site, host)],
  })
  const handlers = (Object.keys(CODECS) as Operation['name'][]).map((method) => [
    method.replace(/^./, (first) => first.toLowerCase()),
    (call: GrpcCall, callback?: grpc.sendUnaryData<unknown>) =>
      void serve(site, method, call, outletFor(call, callback, CODECS[method][1]), httpPort),
  ])
  server.addService(boundedService(), Object.fromEntries(handlers))
  const bind = promisify(server.bindAsync.bind(server))
  const bound = await bind(addressOf(host, port), grpc.ServerCredentials.createInsecure()).catch((cause) => {
    server.forceShutdown()
    const why = /EADDRINUSE/.test(messageOf(cause)) ? 'it is in use' : messageOf(cause)
    throw new Refusal('bad-input', `Cannot serve gRPC on port ${port}: ${why}. Choose another.`, { cause })
  })
  return { port: bound, close: () => server.forceShutdown() }
}

/** A request that is past a bound is not decoded: what is wrong with it stands in its place. */
function boundedService(): grpc.ServiceDefinition {
  const methods = Object.entries<{ path: string; requestDeserialize(bytes: Buffer): unknown }>(A2AService).map(
    ([name, method]) => {
      const requestDeserialize = (bytes: Buffer) =>
        excessInProto(bytes, method.path.replace(/.*\//, '')) ?? method.requestDeserialize(bytes)
      return [name, { ...method, requestDeserialize }]
    },
  )
  return Object.fromEntries(methods)
}

/** Turns a stranger away on its metadata, before its message is read. */
function gate(site: Site, host: string): grpc.ServerInterceptor {
  return (_, call) =>
    new grpc.ServerInterceptingCall(call, {
      start: (next) =>
        next({
          onReceiveMetadata(metadata, pass) {
            try {
              const objection = objectionTo({ host: call.getHost() }, host, site.options)
              if (objection) throw new HttpFault(403, objection)
              site.identify(headersOf(metadata))
            } catch (error) {
              return call.sendStatus(statusOf(faultOf(error)))
            }
            pass(metadata)
          },
        }),
    })
}

async function serve(site: Site, method: Operation['name'], call: GrpcCall, outlet: Outlet, httpPort: number) {
  let release: (() => void) | undefined
  try {
    const host = `${new URL(`http://${call.getHost()}`).hostname}:${httpPort}`
    const headers = { ...headersOf(call.metadata), host }
    const caller = site.identify(headers)
    release = site.workbench.callers.admit(caller)
    if (typeof call.request === 'string') refuseExcess(call.request)
    const body = CODECS[method][0].toJSON(call.request as never)
    checkDepth(body)
    const read = () => {
      const version = versionOf(call.metadata.get('a2a-version')[0])
      if (version && version !== '1.0') throw unsupportedVersion(version, '1.0')
      return readCurrent(method, new Fields(body, 'request'))
    }
    if (wantsCost(headers)) call.sendMetadata(grpc.Metadata.fromHttp2Headers({ 'a2a-extensions': COST_EXTENSION }))
    const agent = call.request.tenant || undefined
    const known = { caller, agent, binding: 'GRPC', codec: CURRENT, method, body, headers } as const
    await answer(site, { ...known, read, wrap: (result) => result, fail: failureOf }, outlet)
  } catch (error) {
    const fault = faultOf(error)
    outlet.refuse(fault, failureOf(fault))
  } finally {
    release?.()
  }
}

function outletFor(call: GrpcCall, callback: grpc.sendUnaryData<unknown> | undefined, codec: Codecs[1]): Outlet {
  const gone = new AbortController()
  const stream = call as grpc.ServerWritableStream<unknown, unknown>
  const refuse = (fault: Fault) => void (callback ? callback(statusOf(fault)) : stream.emit('error', statusOf(fault)))
  call.on('cancelled', () => gone.abort())
  return {
    signal: gone.signal,
    reply: (body) => callback?.(null, codec.fromJSON(body as never)),
    async events(bodies) {
      for (const body of bodies) {
        if (!stream.write(codec.fromJSON(body as never))) await once(stream, 'drain', { signal: gone.signal })
      }
    },
    end: () => void (gone.signal.aborted || stream.end()),
    refuse,
    cut() {
      if (!gone.signal.aborted) refuse(new HttpFault(401, 'This token may no longer call this agent.'))
      gone.abort()
    },
  }
}

function headersOf(metadata: grpc.Metadata): IncomingHttpHeaders {
  return Object.fromEntries(
    Object.entries(metadata.getMap()).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  )
}

function failureOf(fault: Fault): Failure {
  const { code, details } = statusOf(fault)
  return { status: code, body: { error: { code, status: grpc.status[code], message: details } } }
}

function statusOf(fault: Fault) {
  const details = fault.message
  if (fault instanceof HttpFault) return { code: grpc.status[fault.statusName], details }
  return { code: grpcStatusFor(fault) as grpc.status, details, metadata: buildGrpcErrorMetadata(grpc.Metadata, fault) }
}
