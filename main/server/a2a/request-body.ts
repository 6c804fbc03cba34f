import type { IncomingMessage, ServerResponse } from 'node:http'
import { A2A_ERROR_CODE } from '@a2a-js/sdk/errors'
import express from 'express'
import { HttpFault } from './faults.ts'

/** A file of 20 MB is 27 MB in base64. */
export const MAX_REQUEST_BYTES = 32 * 1024 * 1024
const MAX_DEPTH = 64

const readBytes = express.raw({ type: () => true, limit: MAX_REQUEST_BYTES })
const utf8 = new TextDecoder('utf-8', { fatal: true })
// The last is what curl calls a body that is given no type.
const JSON_TYPES = /^application\/([\w.-]+\+json|json|json-rpc|x-www-form-urlencoded)\s*(;|$)/i

const tooLarge = () =>
  new HttpFault(413, `A request may have ${MAX_REQUEST_BYTES / 1024 / 1024} MiB. Send a larger file by its URL.`, {
    rpcCode: A2A_ERROR_CODE.INVALID_REQUEST,
  })

/** Undefined where there is no body. */
export async function readJson(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const { 'content-type': type, 'content-length': length } = request.headers
  if (Number(length) > MAX_REQUEST_BYTES) throw tooLarge()
  const error = await new Promise<unknown>((done) => readBytes(request, response, done))
  if (error) throw (error as { status?: number }).status === 413 ? tooLarge() : unparsable('could not be read')
  const { body: bytes } = request as { body?: Buffer }
  if (!bytes?.length) return undefined
  if (type && !JSON_TYPES.test(type)) {
    throw new HttpFault(415, 'Send the request with "Content-Type: application/json".', {
      rpcCode: A2A_ERROR_CODE.CONTENT_TYPE_NOT_SUPPORTED,
    })
  }
  let json: unknown
  try {
    json = JSON.parse(utf8.decode(bytes))
  } catch (error) {
    // The parser's own message quotes the body, which may hold a credential.
    const place = /at position \d+/.exec(String(error))
    throw unparsable(`is not JSON in UTF-8${place ? `: see ${place[0].slice(3)}` : ''}`)
  }
  checkDepth(json)
  return json
}

export function checkDepth(value: unknown, depth = 1): void {
  if (typeof value !== 'object' || value === null) return
  if (depth > MAX_DEPTH) {
    const rpcCode = A2A_ERROR_CODE.INVALID_REQUEST
    throw new HttpFault(400, `A request may be nested ${MAX_DEPTH} levels deep.`, { rpcCode })
  }
  for (const item of Array.isArray(value) ? value : Object.values(value)) checkDepth(item, depth + 1)
}

function unparsable(why: string): HttpFault {
  return new HttpFault(400, `The request's body ${why}.`, { rpcCode: A2A_ERROR_CODE.PARSE_ERROR })
}
