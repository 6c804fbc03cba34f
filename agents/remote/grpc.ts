import {
  CancelTaskRequest,
  GetTaskRequest,
  SendMessageRequest,
  SendMessageResponse,
  StreamResponse,
  SubscribeToTaskRequest,
  Task,
} from '@a2a-js/sdk'
import { A2AService } from '@a2a-js/sdk/server/grpc'
import { Client, connectivityState, credentials, Metadata, type ServiceError, status } from '@grpc/grpc-js'
import type { Json } from '../domain/a2a.ts'
import { MAX_MESSAGE_BYTES } from '../net/capped.ts'
import { refuseDeep } from './foreign-json.ts'
import type { GrpcMethod } from './grpc-legacy.ts'
import { type Arrival, tooLarge } from './http.ts'
import { RemoteFault } from './remote-fault.ts'
import type { Route } from './routes.ts'
import type { Operation, Request } from './spell-request.ts'

const CONNECT_MS = 10_000

const method = (
  definition: GrpcMethod['definition'],
  request: { fromJSON(json: Json): unknown },
  reply: { toJSON(message: never): unknown },
): GrpcMethod => ({
  definition,
  fromJson: request.fromJSON,
  toJson: reply.toJSON,
})

const METHODS = {
  send: method(A2AService.sendMessage, SendMessageRequest, SendMessageResponse),
  stream: method(A2AService.sendStreamingMessage, SendMessageRequest, StreamResponse),
  get: method(A2AService.getTask, GetTaskRequest, Task),
  cancel: method(A2AService.cancelTask, CancelTaskRequest, Task),
  subscribe: method(A2AService.subscribeToTask, SubscribeToTaskRequest, StreamResponse),
}

/** The HTTP status that means the same, so that one reader serves all bindings. */
const HTTP_STATUS: Partial<Record<status, number>> = {
  [status.UNAUTHENTICATED]: 401,
  [status.PERMISSION_DENIED]: 403,
  [status.UNIMPLEMENTED]: 501,
  [status.NOT_FOUND]: 400,
  [status.INVALID_ARGUMENT]: 400,
  [status.FAILED_PRECONDITION]: 400,
  [status.RESOURCE_EXHAUSTED]: 429,
}

/** One call on a channel of its own. Messages are given as their JSON, which is also how they are recorded. */
export async function* sendGrpc(
  route: Route,
  name: Operation['name'],
  request: Request,
  signal: AbortSignal,
): AsyncGenerator<Arrival> {
  const { definition, fromJson, toJson } =
    route.dialect === '1.0' ? METHODS[name] : (await import('./grpc-legacy.ts')).LEGACY_METHODS[name]
  const { hostname, port, protocol, origin } = route.url
  const secure = protocol === 'https:'
  const metadata = metadataOf(request.headers)
  // The scheme is spelt out, or a host named "unix" would be taken for one.
  const client = new Client(
    `dns:${hostname}:${port || (secure ? 443 : 80)}`,
    secure ? credentials.createSsl() : credentials.createInsecure(),
    {
      'grpc.enable_retries': 0,
      'grpc.enable_http_proxy': 0,
      'grpc.service_config_disable_resolution': 1,
      'grpc.use_local_subchannel_pool': 1,
      'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
    },
  )
  let cancel = () => client.close()
  const onAbort = () => cancel()
  signal.addEventListener('abort', onAbort)
  try {
    if (signal.aborted || !(await connects(client))) {
      throw new RemoteFault(
        'unreached',
        `Cannot reach ${origin} over gRPC. Check the port, and whether it uses TLS (https://) or not (http://).`,
      )
    }
    const { path, requestSerialize, responseDeserialize, responseStream: streamed } = definition
    // A single reply is a stream of one on the wire.
    const call = client.makeServerStreamRequest(
      path,
      requestSerialize,
      (bytes) => bytes,
      fromJson(request.body ?? {}) as never,
      metadata,
    )
    cancel = () => call.on('error', () => {}).cancel()
    for await (const bytes of call) {
      yield {
        body: refuseDeep(decode(() => toJson(responseDeserialize(bytes) as never))),
        sizeBytes: bytes.length,
        streamed,
      }
    }
  } catch (error) {
    if (error instanceof RemoteFault || !(error instanceof Error && 'details' in error)) throw error
    const { code, details } = error as ServiceError
    if (code === status.RESOURCE_EXHAUSTED && /^Received message/.test(details)) throw tooLarge(MAX_MESSAGE_BYTES)
    if (code === status.UNAVAILABLE || code === status.CANCELLED || /RST_STREAM/.test(details)) {
      throw new RemoteFault('dropped', `The connection to ${origin} was lost.`)
    }
    const body = { error: { code, status: status[code], message: details } }
    yield { body, sizeBytes: details.length, streamed: false, status: HTTP_STATUS[code] ?? 500 }
  } finally {
    signal.removeEventListener('abort', onAbort)
    cancel()
    client.close()
  }
}

function metadataOf(headers: Record<string, string>): Metadata {
  const metadata = new Metadata()
  try {
    for (const [name, value] of Object.entries(headers)) metadata.set(name, value)
  } catch {
    // The library's own message quotes the value.
    throw new RemoteFault('unreached', 'The token has characters that gRPC cannot carry. Enter it again.')
  }
  return metadata
}

function decode(read: () => unknown): Json {
  try {
    return read() as Json
  } catch {
    throw new RemoteFault('garbled', 'Its reply is not a message of the A2A gRPC service.')
  }
}

/** Connecting first tells a call that was never sent from one that was lost: gRPC has one status for both. */
async function connects(client: Client): Promise<boolean> {
  const channel = client.getChannel()
  const deadline = Date.now() + CONNECT_MS
  for (;;) {
    const state = channel.getConnectivityState(true)
    if (state !== connectivityState.IDLE && state !== connectivityState.CONNECTING)
      return state === connectivityState.READY
    if (await new Promise((changed) => channel.watchConnectivityState(state, deadline, changed))) return false
  }
}
