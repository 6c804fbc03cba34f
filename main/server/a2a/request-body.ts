import type { IncomingMessage, ServerResponse } from 'node:http'
import { A2A_ERROR_CODE } from '@a2a-js/sdk/errors'
import express from 'express'
import { MAX_MESSAGE_BYTES } from '../../../agents/net/capped.ts'
import { excessIn, excessOf } from '../../../agents/net/json-bounds.ts'
import type { Load } from '../../../agents/serving/callers.ts'
import { HttpFault } from './faults.ts'

export const MAX_DEPTH = 64

const readBytes = express.raw({ type: () => true, limit: MAX_MESSAGE_BYTES })
const utf8 = new TextDecoder('utf-8', { fatal: true })
// The last is what curl calls a body that is given no type.
const JSON_TYPES = /^application\/([\w.-]+\+json|json|json-rpc|x-www-form-urlencoded)\s*(;|$)/i

const tooLarge = () =>
  new HttpFault(413, `A request may have ${MAX_MESSAGE_BYTES / 1024 / 1024} MiB. Send a larger file by its URL.`, {
    rpcCode: A2A_ERROR_CODE.INVALID_REQUEST,
  })

/** Undefined where there is no body. `load` is told of the most bytes that it is known to take, and may refuse them. */
export async function readJson(request: IncomingMessage, response: ServerResponse, load?: Load): Promise<unknown> {
  const { 'content-type': type, 'content-length': length, 'content-encoding': encoding } = request.headers
  if (Number(length) > MAX_MESSAGE_BYTES) throw tooLarge()
  if (load) response.once('close', () => load(0))
  load?.(encoding && encoding !== 'identity' ? MAX_MESSAGE_BYTES : Number(length ?? 0))
  const error = await new Promise<unknown>((done, refuse) => {
    readBytes(request, response, done)
    if (load && length === undefined && !encoding) weighAsItComes(request, response, load, refuse)
  })
  if (error) throw (error as { status?: number }).status === 413 ? tooLarge() : unparsable('could not be read')
  const { body: bytes } = request as { body?: Buffer }
  if (!response.closed) load?.(bytes?.length ?? 0)
  if (!bytes?.length) return undefined
  if (type && !JSON_TYPES.test(type)) {
    throw new HttpFault(415, 'Send the request with "Content-Type: application/json".', {
      rpcCode: A2A_ERROR_CODE.CONTENT_TYPE_NOT_SUPPORTED,
    })
  }
  try {
    const text = utf8.decode(bytes)
    refuseExcess(excessIn(text, MAX_DEPTH))
    return JSON.parse(text)
  } catch (error) {
    if (error instanceof HttpFault) throw error
    // The parser's own message quotes the body, which may hold a credential.
    const place = /at position \d+/.exec(String(error))
    throw unparsable(`is not JSON in UTF-8${place ? `: see ${place[0].slice(3)}` : ''}`)
  }
}

/** For a request that a library has parsed. */
export function checkDepth(value: unknown): void {
  refuseExcess(excessOf(value, MAX_DEPTH))
}

export function refuseExcess(excess: string | undefined): void {
  if (excess) throw new HttpFault(400, `The request ${excess}.`, { rpcCode: A2A_ERROR_CODE.INVALID_REQUEST })
}

function weighAsItComes(
  request: IncomingMessage,
  response: ServerResponse,
  load: Load,
  refuse: (error: unknown) => void,
) {
  let sizeBytes = 0
  request.on('data', (chunk: Buffer) => {
    sizeBytes += chunk.length
    try {
      if (!response.closed) load(Math.min(sizeBytes, MAX_MESSAGE_BYTES))
    } catch (error) {
      request.pause()
      if (!response.headersSent) response.setHeader('Connection', 'close')
      refuse(error)
    }
  })
}

function unparsable(why: string): HttpFault {
  return new HttpFault(400, `The request's body ${why}.`, { rpcCode: A2A_ERROR_CODE.PARSE_ERROR })
}
