import { expect, onTestFinished, test } from 'vitest'
import { Serving } from '../../main/server/serving.ts'
import { startServer } from '../../main/server/start-server.ts'
import { cliFor } from '../support/cli.ts'
import { openDesk, replies } from '../support/desk.ts'

async function setUp() {
  const desk = await openDesk({ agents: { a: replies('Hi') } })
  desk.load()
  const serving = new Serving(desk.workbench)
  const other = await startServer({ host: '127.0.0.1', port: 0, parts: [] })
  onTestFinished(async () => {
    await serving.close()
    await other.close()
  })
  return { desk, serving, other, request: { path: desk.path, port: 0, allowOrigins: [] } }
}

const cardStatus = async (url) => (await fetch(`${url}/.well-known/agent-card.json`)).status

test('the switch is off at first, and remembers its options', async () => {
  const { desk, serving, request } = await setUp()
  expect(serving.status().now).toBeNull()
  const options = { port: 0, grpcPort: 0, allowOrigins: ['http://localhost:5173'] }
  const [, { now }] = await Promise.all([serving.start(request), serving.start({ ...request, ...options })])
  expect(now.grpcAddress).toMatch(/^127\.0\.0\.1:\d+$/)
  expect([await cardStatus(now.url), (await fetch(now.url)).status]).toEqual([200, 404])
  expect((await serving.stop()).now).toBeNull()
  expect(new Serving(desk.workbench).status()).toEqual({ now: null, options, fixed: false })
})

test('a change that fails says why, and leaves the team served', async () => {
  const { serving, other, request } = await setUp()
  await serving.start(request)
  await expect(serving.start({ ...request, port: other.port })).rejects.toThrow('is in use')
  await expect(serving.start({ ...request, grpcPort: other.port })).rejects.toThrow('is in use')
  await expect(serving.start({ ...request, allowOrigins: ['*'] })).rejects.toThrow('allowed origin')
  expect(await cardStatus(serving.status().now.url)).toBe(200)
})

test("the switch can use the browser view's port, and leaves that server running", async () => {
  const { serving, other, request } = await setUp()
  serving.share(other)
  expect(await cardStatus(other.url)).toBe(404)
  await serving.start({ ...request, port: other.port })
  expect(await cardStatus(other.url)).toBe(200)
  await serving.stop()
  expect(await cardStatus(other.url)).toBe(404)
})

test('the window cannot switch a server that the command line started', async () => {
  const { serving, other, request } = await setUp()
  await serving.fix(other, request)
  await expect(serving.stop()).rejects.toThrow('command line')
  expect(serving.status()).toMatchObject({ fixed: true, now: { url: other.url } })
})

test('--anonymous is refused behind a proxy', async () => {
  const { desk } = await setUp()
  const result = await cliFor(desk)(
    'serve',
    desk.path,
    '--port',
    '0',
    '--anonymous',
    '--public-url',
    'https://team.example',
  )
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('loopback only') })
})
