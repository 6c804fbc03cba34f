import { A2A_ERROR_CODE } from '@a2a-js/sdk/errors'
import { isJsonObject, type JsonObject } from '../../../agents/domain/a2a.ts'
import type { Caller } from '../../../agents/domain/serving.ts'
import { answer, unsupportedVersion } from './call.ts'
import { type Codec, CURRENT, knows, type Operation } from './dialect.ts'
import { V03 } from './dialect-03.ts'
import { EARLY } from './dialect-early.ts'
import { faultOf, HttpFault, restFailure, rpcFailure } from './faults.ts'
import { Fields } from './fields.ts'
import { admitted, askedVersion, bodyOf, carried, type Inbound, requireVerb } from './inbound.ts'

const GET_CARD = 'agent/getCard'
/** So much of a stranger's request is read, to see whether it asks for the public card. */
const MAX_PUBLIC_BYTES = 1024

/** The JSON-RPC endpoint, for every dialect. At the early dialect's address, that one settles what is ambiguous. */
export async function serveJsonRpc(inbound: Inbound, earlyAddress: boolean): Promise<void> {
  const { site, request, outlet, path } = inbound
  let id: unknown = null
  const parse = async (caller?: Caller) => {
    const { body, fault } = await bodyOf(inbound, caller)
    const envelope = isJsonObject(body) ? body : {}
    if (isId(envelope.id)) id = envelope.id
    return { body, fault, envelope, method: typeof envelope.method === 'string' ? envelope.method : '' }
  }
  const wrap = (result: unknown) => ({ jsonrpc: '2.0', id, result })
  const sendCard = async () =>
    outlet.reply(wrap(await site.card(path.agent, earlyAddress ? 'early' : '0.3', request.headers.host ?? '')))

  try {
    requireVerb(inbound, 'POST')
    const { 'content-length': length, 'content-encoding': encoding } = request.headers
    const small = Number(length) <= MAX_PUBLIC_BYTES && !encoding ? await parse() : undefined
    if (small?.method === GET_CARD) return await sendCard()
    await admitted(inbound, async (caller) => {
      const { body = null, fault, envelope, method } = small ?? (await parse(caller))
      if (method === GET_CARD) return sendCard()
      const version = askedVersion(inbound)
      const codec = codecFor(envelope, method, version, earlyAddress)
      const read = () => {
        if (fault) throw fault
        checkEnvelope(body)
        if (version && version !== '1.0' && version !== '0.3') throw unsupportedVersion(version, '1.0 and 0.3')
        const reader = knows(codec, method) ? codec.methods[method] : undefined
        if (!reader) throw unknownMethod(method, version)
        return asAccepted(reader(new Fields(envelope.params ?? {}, 'params')), codec, request.headers.accept)
      }
      const fail = (error: Parameters<typeof rpcFailure>[0]) => rpcFailure(error, id, codec === CURRENT)
      const call = { caller, binding: 'JSONRPC', codec, method: method || 'unreadable', body } as const
      await answer(site, { ...carried(inbound), ...call, read, wrap, fail }, outlet)
    })
  } catch (error) {
    const fault = faultOf(error)
    outlet.refuse(fault, rpcFailure(fault, id, true))
  }
}

function codecFor({ params }: JsonObject, method: string, version: string | undefined, earlyAddress: boolean): Codec {
  if (version && version !== '0.3') return CURRENT
  if (!version && knows(CURRENT, method)) return CURRENT
  if (!knows(EARLY, method)) return V03
  if (!knows(V03, method)) return EARLY
  const namesTaskId = isJsonObject(params) && 'taskId' in params && !('id' in params)
  return namesTaskId || (earlyAddress && !version) ? EARLY : V03
}

/** An early client that takes only JSON gets its task's id at once, and follows it at the stream's address. */
function asAccepted(operation: Operation, codec: Codec, accept: string | undefined): Operation {
  if (codec !== EARLY || operation.name !== 'SendStreamingMessage' || accept !== 'application/json') return operation
  return { ...operation, name: 'SendMessage', configuration: { ...operation.configuration, returnImmediately: true } }
}

function isId(id: unknown): boolean {
  return id === null || typeof id === 'number' || (typeof id === 'string' && id.length <= 1024)
}

function checkEnvelope(body: unknown): void {
  const refuse = (why: string) => new HttpFault(400, why, { rpcCode: A2A_ERROR_CODE.INVALID_REQUEST })
  if (Array.isArray(body)) throw refuse('A2A has no batches. Send one request at a time.')
  if (!isJsonObject(body)) throw refuse('The body must be a JSON-RPC request object.')
  if (body.jsonrpc !== '2.0') throw refuse('"jsonrpc" must be "2.0".')
  if (!isId(body.id ?? null)) throw refuse('"id" must be a number, or a string of at most 1024 characters.')
  if (typeof body.method !== 'string' || !body.method) throw refuse('"method" must name a method.')
}

function unknownMethod(method: string, version: string | undefined): HttpFault {
  const home = [CURRENT, V03].find((codec) => knows(codec, method))
  const remedy = home ? ` It belongs to ${home.dialect}: send "A2A-Version: ${home.dialect}".` : ''
  const message = `A2A${version ? ` ${version}` : ''} has no method "${method.slice(0, 80)}".${remedy}`
  return new HttpFault(400, message, { rpcCode: A2A_ERROR_CODE.METHOD_NOT_FOUND })
}

/** The early dialect's address for following a task. */
export async function serveEarlyStream(inbound: Inbound): Promise<void> {
  requireVerb(inbound, 'GET')
  const id = inbound.path.task ?? ''
  await admitted(inbound, (caller) =>
    answer(
      inbound.site,
      {
        ...carried(inbound),
        caller,
        binding: 'JSONRPC',
        codec: EARLY,
        method: 'tasks/resubscribe',
        body: null,
        read: () => ({ name: 'SubscribeToTask', id, evenIfEnded: true }),
        wrap: (result) => ({ jsonrpc: '2.0', id: null, result }),
        fail: (fault) => ({ ...rpcFailure(fault, null, false), status: restFailure(fault).status }),
      },
      inbound.outlet,
    ),
  )
}
