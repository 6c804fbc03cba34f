import { once } from 'node:events'
import { connect } from 'node:net'
import * as grpc from '@grpc/grpc-js'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { PATIENCE } from '../support/desk.ts'
import { ALL, sending, startCapped } from './capped-server.ts'
import { deep, wide } from './hostile.ts'

vi.setConfig({ testTimeout: ALL ? 240_000 : 30_000 })
const slow = test.runIf(ALL)
const DEEP = /nested more than \d+ levels deep/
const WIDE = /more than 2 million values/

let server: Awaited<ReturnType<typeof startCapped>>
beforeAll(async () => {
  server = await startCapped()
})
afterAll(() => server.close())

async function ends(agent, what, reason) {
  expect(await server.beside(`${agent}, ${what}`, () => server.ask(agent, what))).toMatch(reason)
}

test.each([
  ['model', 'deep event', DEEP],
  ['model', 'wide event', WIDE],
  ['model', 'deep arguments', DEEP],
  ['model', 'endless line', /16 MB without finishing an event/],
  ['model', 'endless calls', /more than 1024 tool calls/],
  ['form', 'deep result', DEEP],
  ['remote', 'deep event', DEEP],
  ['remote', 'endless line', /limit of 32 MB/],
  ['deep-card', 'hello', DEEP],
  ['endless-card', 'hello', /limit of 1 MB/],
  ['tool', 'deep', DEEP],
  ['tool', 'deep event', DEEP],
  ['module', 'deep', DEEP],
])('%s, %s: the task fails with the cause, and others go on', ends)

slow.each([
  ['model', 'wide arguments', WIDE],
  ['model', 'endless comments', /16 MB without finishing an event/],
  ['model', 'endless text', /more than 16 MB/],
  ['model', 'endless nothing', /stream is over 64 MB/],
  ['remote', 'wide event', WIDE],
  ['remote', 'many parts', /more than 100,000 parts/],
  ['remote', 'endless comments', /limit of 32 MB/],
  ['remote', 'endless text', /limit of 128 MB/],
  ['remote', 'endless crumbs', /200,000 events/],
  ['tool', 'wide', WIDE],
  ['tool', 'wide event', WIDE],
  ['tool', 'endless event', /more than 32 MB/],
  ['tool', 'huge', /COMPLETED/],
  ['tool', 'endless', /more than 32 MB/],
  ['module', 'wide', WIDE],
  ['module', 'huge', /over 32 MB/],
  ['module', 'crumbs', /200,000 chunks/],
  ['module', 'eat', /a skill has 2 GB/],
  ['hasty-module', 'hang', /timed out/],
  ['hasty-module', 'spin', /timed out/],
  ['sql-time', 'go', /timed out/],
  ['sql-rows', 'go', /over 100,000 rows/],
  ['sql-memory', 'go', /a skill has 2 GB/],
])('%s, %s: the task ends with the cause, and others go on', ends)

test.each(['/a2a', '/v1/a2a/model', '/agents/model/rest/message:send', '/agents/model/rest/v1/message:send', '/mcp'])(
  '%s refuses deep and wide JSON before it is parsed',
  async (address) => {
    const refusal = (json) =>
      server.beside(address, async () => (await server.post(address, `{"params":${json}}`)).text())
    expect(await refusal(deep())).toMatch(DEEP)
    if (ALL || address === '/a2a') expect(await refusal(wide(ALL ? 10e6 : 2e6))).toMatch(WIDE)
  },
)

const varint = (number) => (number < 128 ? [number] : [(number % 128) + 128, ...varint(number >>> 7)])
const field = (number, bytes) => Buffer.concat([Buffer.from([number * 8 + 2, ...varint(bytes.length)]), bytes])

test('gRPC refuses deep and wide data', async () => {
  const client = new grpc.Client(server.grpcAddress, grpc.credentials.createInsecure())
  onTestFinished(() => client.close())
  const metadata = grpc.Metadata.fromHttp2Headers({ authorization: `Bearer ${server.token}` })
  const same = (bytes) => bytes
  // A request's message has a part, whose data is a Value. A Value's sixth field is a list of Values.
  const refusal = (value) =>
    server.beside(
      'gRPC',
      () =>
        new Promise((done) => {
          const request = field(2, field(5, field(4, value)))
          client.makeUnaryRequest('/lf.a2a.v1.A2AService/SendMessage', same, same, request, metadata, (error) =>
            done(error?.message),
          )
        }),
    )
  const nested = (levels) =>
    Array(levels)
      .fill(0)
      .reduce((value) => field(6, field(1, value)), Buffer.alloc(0))
  expect(await refusal(nested(80))).toMatch(DEEP)
  if (ALL) expect(await refusal(nested(10_000))).toMatch(DEEP)
  if (ALL) expect(await refusal(field(6, Buffer.alloc(30e6, Buffer.from([10, 0]))))).toMatch(WIDE)
})

/** A connection that says this much, and then reads nothing until it is asked to. */
async function rawSocket(text = '') {
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {})
  onTestFinished(() => void socket.destroy())
  await once(socket, 'connect')
  if (text) socket.write(text)
  return socket
}
const head = (address, framing) =>
  `POST ${address} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer ${server.token}\r\n${framing}\r\n\r\n`

test("one caller's open requests hold 256 MiB at most, which comes back as they end", async () => {
  const uploads = []
  while (uploads.length < 8) {
    uploads.push(await rawSocket(head('/a2a', `Content-Length: ${2 ** 25}\r\nExpect: 100-continue`)))
    await once(uploads.at(-1), 'data')
  }
  const answer = async () => (await server.post('/a2a', sending('fine'.padEnd(2000, '\n')))).text()
  await server.beside('uploads', () => expect.poll(answer, PATIENCE).toMatch('256 MiB'))
  const chunked = await rawSocket(`${head('/a2a', 'Transfer-Encoding: chunked')}2\r\n{}\r\n`)
  expect(String(await once(chunked, 'data'))).toMatch('HTTP/1.1 429')
  for (const socket of uploads) socket.destroy()
  await expect.poll(answer, PATIENCE).toMatch('COMPLETED')
})

slow.each([
  ['without a token', 'wrong', [401]],
  ['with a token', undefined, [200, 429]],
])('a flood %s is answered in full', async (name, bearer, allowed) => {
  const statuses = new Set()
  const sender = async () => {
    for (let left = 10; left > 0; left--) {
      const response = await server.post('/a2a', sending('fine'), bearer)
      await response.text()
      statuses.add(response.status)
    }
  }
  await server.beside(`flood ${name}`, () => Promise.all(Array.from({ length: 400 }, sender)))
  expect(allowed).toEqual(expect.arrayContaining([...statuses]))
})

slow('idle connections make way, oldest first', async () => {
  const oldest = await rawSocket()
  const told = once(oldest, 'data')
  await server.beside('idle connections', async () => {
    for (let left = 3000; left > 0; left--) await rawSocket()
  })
  expect(String(await told)).toMatch('HTTP/1.1 408')
})

slow('readers that take nothing hold up nobody', async () => {
  const reader = () => {
    const body = JSON.stringify(sending('long', 'SendStreamingMessage'))
    return rawSocket(head('/agents/module/a2a', `Content-Length: ${body.length}`) + body)
  }
  const outcome = await server.beside('slow readers', async () => {
    for (let left = 5; left > 0; left--) await reader()
    return server.ask('module', 'long')
  })
  expect(outcome).toMatch('COMPLETED')
})

slow('a caller that leaves its replies unread is refused more, until it lets them go', async () => {
  const { result } = JSON.parse(await (await server.post('/agents/module/a2a', sending('long'))).text())
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'GetTask', params: { id: result.task.id } })
  const answer = async () => (await server.post('/a2a', sending('fine'))).text()
  const readers = []
  await server.beside('unread replies', async () => {
    while (readers.length < 100)
      readers.push(await rawSocket(head('/agents/module/a2a', `Content-Length: ${body.length}`) + body))
    await expect.poll(answer, { timeout: 120_000 }).toMatch('unread replies')
  })
  for (const socket of readers) socket.destroy()
  await expect.poll(answer, PATIENCE).toMatch('COMPLETED')
})
