import * as z from 'zod'
import { type Endpoint, urlOf } from './endpoint.ts'
import { filesIn, isPdf } from './media.ts'
import type { ModelRequest, Reply } from './model.ts'
import { ModelFault } from './model-fault.ts'
import type { Transport } from './transport.ts'

export const BYTES_PER_TOKEN = 4
/** Providers scale an image down until it fits a number of tokens. These are the highest such numbers known. */
const MAX_IMAGE_TOKENS = 16_384
const MAX_IMAGE_TOKENS_4O_MINI = 48_169
const USUAL_IMAGE_TOKENS = 1500

/** One try, ready to go: the most input that it can be billed for, a fair guess at it, and the way to send it. */
export interface Prepared {
  /** The body, exactly as it is sent. */
  request: string
  /** The key that goes with it, which the server may echo. */
  key?: string
  boundTokens: number
  guessTokens: number
  send(reply: Reply, onPause: () => void): Promise<void>
}

/** Undefined if the request has a PDF and the server cannot count it: a file's size says nothing of its tokens. */
export async function prepareCall(
  transport: Transport,
  endpoint: Endpoint,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<Prepared | undefined> {
  const { spec, adapter, address, key } = endpoint
  const files = filesIn(request)
  const counted = files.length > 0 ? await countInput(transport, endpoint, request, signal) : undefined
  if (!counted && files.some(isPdf)) return undefined
  const encoded = adapter.encode(spec, request, address)
  const post = {
    url: urlOf(address, encoded.path),
    headers: adapter.headers(key),
    body: JSON.stringify(encoded.body),
    signal,
  }
  const send: Prepared['send'] = (reply, onPause) =>
    transport.stream(post, (data) => adapter.read(data, reply), onPause)
  // The vendors call their counts close estimates.
  if (counted)
    return { boundTokens: Math.ceil(counted * 1.1) + 1000, guessTokens: counted, request: post.body, key, send }
  // No tokenizer makes more tokens than there are bytes.
  const bytes = files.reduce(
    (left, file) => left - 4 * Math.ceil(file.bytes().length / 3),
    Buffer.byteLength(post.body),
  )
  const imageTokens = spec.id.includes('gpt-4o-mini') ? MAX_IMAGE_TOKENS_4O_MINI : MAX_IMAGE_TOKENS
  return {
    boundTokens: bytes + files.length * imageTokens + (adapter.overheadTokens ?? 0),
    guessTokens: Math.ceil(bytes / BYTES_PER_TOKEN) + files.length * USUAL_IMAGE_TOKENS,
    request: post.body,
    key,
    send,
  }
}

async function countInput(
  transport: Transport,
  { spec, adapter, address, key }: Endpoint,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<number | undefined> {
  if (!adapter.counter) return undefined
  const { path, body } = adapter.counter.encode(spec, request)
  try {
    const answer = await transport.json({
      url: urlOf(address, path),
      headers: adapter.headers(key),
      body: JSON.stringify(body),
      signal,
    })
    return z.int().min(1).safeParse(Object(answer)[adapter.counter.field]).data
  } catch (error) {
    // Gateways often pass on the call itself, but not its count.
    if (error instanceof SyntaxError || (error instanceof ModelFault && [403, 404, 405, 501].includes(error.status)))
      return undefined
    throw error
  }
}
