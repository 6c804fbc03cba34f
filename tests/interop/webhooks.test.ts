import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { guardedAgent, isPublicAddress, screenUrl } from '../../agents/net/address-guard.ts'
import { PATIENCE, replies } from '../support/desk.ts'
import { serveDesk } from './served.ts'

async function startSink(statusFor = () => 200) {
  const taken = []
  const sink = { taken, tries: 0, port: 0, url: '' }
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString()
    response.statusCode = statusFor(++sink.tries)
    if (response.statusCode === 200) taken.push({ headers: request.headers, body: JSON.parse(body || 'null') })
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const { port } = server.address()
  return Object.assign(sink, { port, url: `http://127.0.0.1:${port}/hook` })
}

const kinds = (sink) => sink.taken.map(({ body }) => body.statusUpdate?.status.state ?? Object.keys(body).join())
const EVENTS = ['TASK_STATE_WORKING', 'artifactUpdate', 'TASK_STATE_COMPLETED']

test('events reach a webhook in order, through a failure, and its credentials stay out of the journal', async () => {
  const sink = await startSink((tries) => (tries === 2 ? 503 : 200))
  const desk = await serveDesk({ agents: { a: replies('x') } }, '--private-webhooks')
  const webhook = {
    url: sink.url,
    token: 'hook-token',
    authentication: { scheme: 'Bearer', credentials: 'hook-secret' },
  }
  await (await desk.addCaller('shop')).send('Go', {}, { taskPushNotificationConfig: webhook })
  await vi.waitFor(() => expect(kinds(sink)).toEqual(EVENTS), PATIENCE)
  expect(sink.taken[0].headers).toMatchObject({
    authorization: 'Bearer hook-secret',
    'x-a2a-notification-token': 'hook-token',
  })
  expect(JSON.stringify(desk.sql('select * from journal'))).not.toMatch(/hook-(token|secret)/)
})

test('what a killed server had not delivered is delivered by the next', async () => {
  let status = 503
  const sink = await startSink(() => status)
  const desk = await serveDesk({ agents: { a: replies('x') } }, '--private-webhooks')
  await (await desk.addCaller('shop')).send('Go', {}, { taskPushNotificationConfig: { url: sink.url } })
  desk.served.process.child.kill('SIGKILL')
  await desk.served.process.done
  status = 200
  await desk.startServing()
  await vi.waitFor(() => expect(kinds(sink)).toEqual(EVENTS), PATIENCE)
})

test('by default a webhook to a private address is refused, and no task starts', async () => {
  const sink = await startSink()
  const desk = await serveDesk({ agents: { a: replies('x') } })
  const { error } = await (await desk.addCaller('shop')).send(
    'Go',
    {},
    { taskPushNotificationConfig: { url: sink.url } },
  )
  expect(error).toMatchObject({ code: -32602, message: expect.stringContaining('private address') })
  expect(desk.workbench.runs.list({ limit: 1 })).toEqual([])
})

test('the guard refuses loopback by number, by spelling and behind a name', async () => {
  const sink = await startSink()
  const agent = guardedAgent((_host, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]))
  for (const host of ['127.0.0.1', 'innocent.test']) {
    await expect(agent.request({ origin: `http://${host}:${sink.port}`, path: '/', method: 'GET' })).rejects.toThrow(
      'private address',
    )
  }
  expect(sink.tries).toBe(0)
  for (const host of ['2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'app.localhost']) {
    expect(() => screenUrl(`http://${host}/`)).toThrow('private address')
  }
  expect(
    ['10.0.0.1', '169.254.0.1', '100.64.0.1', 'fd00::1', '0.0.0.0', '64:ff9b::7f00:1'].filter(isPublicAddress),
  ).toEqual([])
})
