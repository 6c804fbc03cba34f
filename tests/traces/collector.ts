import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire'

/** One protobuf message's values, by field number. */
function fields(bytes) {
  const reader = new BinaryReader(bytes)
  const found = {}
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag()
    found[number] ??= []
    if (type === WireType.LengthDelimited) found[number].push(Buffer.from(reader.bytes()))
    else found[number].push(type === WireType.Varint ? Number(reader.int64()) : Buffer.from(reader.skip(type)))
  }
  return found
}

function attribute(bytes) {
  const { 1: key, 2: value } = fields(bytes)
  const { 1: text, 3: whole, 4: double } = fields(value[0])
  return [String(key[0]), text?.[0].toString() ?? whole?.[0] ?? double?.[0].readDoubleLE()]
}

/** The field numbers are those of OTLP's `Span`. */
function span(bytes) {
  const found = fields(bytes)
  const status = fields(found[15]?.[0] ?? Buffer.alloc(0))
  const ms = (number) => Number(found[number][0].readBigUInt64LE() / 1_000_000n)
  return {
    traceId: found[1][0].toString('hex'),
    id: found[2][0].toString('hex'),
    parentId: found[4]?.[0].toString('hex'),
    name: String(found[5][0]),
    startMs: ms(7),
    endMs: ms(8),
    attributes: Object.fromEntries((found[9] ?? []).map(attribute)),
    failed: status[3]?.[0] === 2,
    reason: status[2]?.[0].toString(),
  }
}

/** An OTLP/HTTP collector on loopback. `answer` gives the status of each reply. */
export async function startCollector(answer = (_request): number | Promise<number> => 200) {
  const requests = []
  const spans = []
  const server = createServer(async (request, response) => {
    const body = await buffer(request)
    requests.push({ path: request.url, headers: request.headers, text: body.toString() })
    const status = await answer(request)
    const scopes = fields(body)[1].flatMap((resource) => fields(resource)[2])
    if (status === 200) spans.push(...scopes.flatMap((scope) => fields(scope)[2]).map(span))
    response.writeHead(status, { 'content-type': 'application/x-protobuf', connection: 'close' }).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, requests, spans, close: () => void server.close() }
}
