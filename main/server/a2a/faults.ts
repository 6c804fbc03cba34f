import {
  A2A_ERROR_CODE,
  A2AError,
  RequestMalformedError,
  restStatusFor,
  TaskNotCancelableError,
  TaskNotFoundError,
  toJsonRpcError,
  toRestErrorBody,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors'
import { Refusal } from '../../../agents/domain/refusal.ts'

/** JSON-RPC's code for a server's own errors. A2A has none for a caller that is turned away. */
const SERVER_ERROR = -32000

/** The cause names a file on this machine, and is for the owner alone. */
const STOPPED =
  'This server cannot use its database, and has stopped all work. Tasks that it had accepted go on once its owner ' +
  'has mended that. Try again later.'

const STATUS_NAMES = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  405: 'UNIMPLEMENTED',
  409: 'ABORTED',
  413: 'RESOURCE_EXHAUSTED',
  415: 'INVALID_ARGUMENT',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  503: 'UNAVAILABLE',
} as const

/** A refusal below the level of A2A's own errors: of the caller, the address or the envelope. */
export class HttpFault extends Error {
  readonly status: keyof typeof STATUS_NAMES
  readonly rpcCode: number
  readonly headers: Record<string, string>

  constructor(status: HttpFault['status'], message: string, more: { rpcCode?: number; allow?: string } = {}) {
    super(message)
    this.status = status
    this.rpcCode = more.rpcCode ?? SERVER_ERROR
    this.headers = {
      ...(status === 401 && { 'WWW-Authenticate': 'Bearer realm="Switchboard"' }),
      ...(status === 429 && { 'Retry-After': '1' }),
      ...(more.allow && { Allow: more.allow }),
    }
  }

  get statusName() {
    return STATUS_NAMES[this.status]
  }
}

export type Fault = HttpFault | A2AError

/** What the caller is told of anything that was thrown. A bug's details stay on this side. */
export function faultOf(error: unknown, operation?: string): Fault {
  if (error instanceof HttpFault || error instanceof A2AError) return error
  if (error instanceof Refusal) {
    const { code, message } = error
    if (code === 'unauthenticated') return new HttpFault(401, message)
    if (code === 'forbidden') return new HttpFault(403, message)
    if (code === 'storage') return new HttpFault(503, STOPPED)
    if (code === 'too-many') return new HttpFault(429, message)
    if (code === 'not-found') return operation ? new TaskNotFoundError(message) : new HttpFault(404, message)
    if (code === 'already-ended' && operation === 'CancelTask') return new TaskNotCancelableError(message)
    if (['already-ended', 'not-waiting', 'unsupported'].includes(code)) return new UnsupportedOperationError(message)
    if (['bad-input', 'conflict', 'limit'].includes(code)) return new RequestMalformedError(message)
  }
  console.error(error)
  const rpcCode = A2A_ERROR_CODE.INTERNAL_ERROR
  return new HttpFault(500, 'The server could not handle this request. Its owner can see why.', { rpcCode })
}

export interface Failure {
  status: number
  body: object
}

export function rpcErrorOf(fault: Fault): { code: number; message: string; data?: unknown } {
  return fault instanceof HttpFault ? { code: fault.rpcCode, message: fault.message } : toJsonRpcError(fault)
}

/** JSON-RPC's own errors travel with status 200. The list of details came with 1.0. */
export function rpcFailure(fault: Fault, id: unknown, withDetails: boolean): Failure {
  const { data, ...error } = rpcErrorOf(fault)
  const status = fault instanceof HttpFault && fault.status !== 400 ? fault.status : 200
  return { status, body: { jsonrpc: '2.0', id, error: withDetails ? { ...error, data } : error } }
}

export function restFailure(fault: Fault): Failure {
  if (fault instanceof HttpFault) {
    const { status, statusName, message } = fault
    return { status, body: { error: { code: status, status: statusName, message, details: [] } } }
  }
  const status = restStatusFor(fault)
  return { status, body: toRestErrorBody(fault, status) }
}
