import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { DEFAULT_LISTING } from '../../agents/domain/builtin.ts'

const MODEL_PATH = `/${DEFAULT_LISTING.repository}/resolve/main/${DEFAULT_LISTING.file}`

export const madeUpModel = () => Buffer.concat([Buffer.from('GGUF'), randomBytes(3e6 - 4)])

/** A model hub on loopback. `fault` is how its next answers go wrong: `hold` and `cut` stop after a third. */
export async function startHub() {
  const hub = { url: '', bytes: madeUpModel(), fault: '', sizeBytes: 0, ranges: [], requests: 0, close }
  const server = createServer((request, response) => {
    const { bytes, fault } = hub
    hub.requests++
    if (fault === 'refuse') return response.writeHead(403).end()
    if (request.url === MODEL_PATH) {
      const etag = `"${createHash('sha256').update(bytes).digest('hex')}"`
      const facts = fault === 'no-checksum' ? {} : { 'x-linked-etag': etag }
      return response
        .writeHead(302, { location: '/blob', 'x-linked-size': hub.sizeBytes || bytes.length, ...facts })
        .end()
    }
    if (request.url !== '/blob') return response.writeHead(404).end()
    if (request.method === 'HEAD') return response.end()
    const from = fault === 'no-ranges' ? 0 : Number(request.headers.range?.match(/\d+/)?.[0] ?? 0)
    hub.ranges.push(from)
    response.writeHead(from ? 206 : 200, { 'content-length': bytes.length - from })
    if (fault === 'hold') return response.write(bytes.subarray(from, 1e6))
    if (fault === 'cut') return response.write(bytes.subarray(from, 1e6), () => response.socket.end())
    response.end((fault === 'corrupt' ? madeUpModel() : bytes).subarray(from))
  })
  function close() {
    server.close()
    server.closeAllConnections()
  }
  await once(server.listen(0, '127.0.0.1'), 'listening')
  hub.url = `http://127.0.0.1:${server.address().port}`
  return hub
}
