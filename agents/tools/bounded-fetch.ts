import { text } from 'node:stream/consumers'
import { createParser } from 'eventsource-parser'
import { messageOf } from '../domain/refusal.ts'
import { capped, MAX_MESSAGE_BYTES } from '../net/capped.ts'
import { excessIn } from '../net/json-bounds.ts'

const INTERNAL_ERROR = -32603

const tooLarge = () => new RangeError(`it sent more than ${MAX_MESSAGE_BYTES / 2 ** 20} MB.`)

/** `fetch` for the MCP client, which would itself read and parse an answer of any size. */
export async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init)
  if (!response.body) return response
  const body = capped(response.body, MAX_MESSAGE_BYTES, tooLarge)
  if (response.ok && /event-stream/i.test(response.headers.get('content-type') ?? '')) {
    return new Response(ReadableStream.from(eventsOf(body, init?.body)), response)
  }
  return new Response(bounded(await text(body)), response)
}

/** Passes on whole events only. The client waits on after a broken stream, so an excess becomes its request's error. */
async function* eventsOf(body: AsyncIterable<Uint8Array>, request: RequestInit['body']): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder()
  let ready = ''
  const parser = createParser({
    onRetry: (ms) => (ready += `retry: ${ms}\n`),
    onEvent({ id, event = 'message', data }) {
      const lines = bounded(data).replaceAll('\n', '\ndata: ')
      ready += `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${lines}\n\n`
    },
  })
  try {
    for await (const bytes of body) {
      parser.feed(decoder.decode(bytes, { stream: true }))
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
