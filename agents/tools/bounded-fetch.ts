import { createParser } from 'eventsource-parser'
import { messageOf } from '../domain/refusal.ts'
import { excessIn } from '../net/json-bounds.ts'

/** The largest file, as base64. */
export const MAX_MESSAGE_BYTES = 32 * 2 ** 20
const INTERNAL_ERROR = -32603

/** `fetch` for the MCP client, which would itself read and parse an answer of any size. */
export async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init)
  if (!response.body) return response
  const texts = textsOf(response.body)
  if (response.ok && /event-stream/i.test(response.headers.get('content-type') ?? '')) {
    return new Response(ReadableStream.from(eventsOf(texts, init?.body)), response)
  }
  return new Response(bounded((await Array.fromAsync(texts)).join('')), response)
}

async function* textsOf(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  let sizeBytes = 0
  for await (const bytes of body) {
    sizeBytes += bytes.length
    if (sizeBytes > MAX_MESSAGE_BYTES) throw new RangeError(`it sent more than ${MAX_MESSAGE_BYTES / 2 ** 20} MB.`)
    yield decoder.decode(bytes, { stream: true })
  }
}

/** Passes on whole events only. The client waits on after a broken stream, so an excess becomes its request's error. */
async function* eventsOf(texts: AsyncIterable<string>, request: RequestInit['body']): AsyncGenerator<Uint8Array> {
  let ready = ''
  const parser = createParser({
    onRetry: (ms) => (ready += `retry: ${ms}\n`),
    onEvent({ id, event = 'message', data }) {
      const lines = bounded(data).replaceAll('\n', '\ndata: ')
      ready += `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${lines}\n\n`
    },
  })
  try {
    for await (const text of texts) {
      parser.feed(text)
      if (ready) yield Buffer.from(ready)
      ready = ''
    }
  } catch (error) {
    if (!(error instanceof RangeError) || typeof request !== 'string') throw error
    const { id } = JSON.parse(request)
    const reply = { jsonrpc: '2.0', id, error: { code: INTERNAL_ERROR, message: messageOf(error) } }
    yield Buffer.from(`data: ${JSON.stringify(reply)}\n\n`)
  }
}

function bounded(json: string): string {
  const excess = excessIn(json)
  if (excess) throw new RangeError(`its result ${excess}, the limit.`)
  return json
}
