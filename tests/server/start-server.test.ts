import { once } from 'node:events'
import { get } from 'node:http'
import { os } from '@orpc/server'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { browserView } from '../../main/server/browser-view.ts'
import { objectionTo } from '../../main/server/request-guard.ts'
import { startServer } from '../../main/server/start-server.ts'

async function started() {
  const view = browserView({ ping: os.handler(() => 'pong') })
  const server = await startServer({ host: '127.0.0.1', port: 0, parts: [view] })
  onTestFinished(server.close)
  const token = view.link(server.url).split('#token=')[1]

  async function status(path, headers = {}) {
    const [response] = await once(get(server.url + path, { headers }), 'response')
    return response.resume().statusCode
  }

  function upgrade(given, headers = {}) {
    const socket = new WebSocket(`${server.url}/rpc`, ['switchboard', `token.${given}`], { headers })
    return new Promise((resolve) => {
      socket.on('open', () => resolve({ status: 101, socket }))
      socket.on('unexpected-response', (_request, response) => resolve({ status: response.statusCode }))
    })
  }

  return { ...server, token, status, upgrade }
}

test('the workbench is reached only with the whole token', async () => {
  const { token, status, upgrade } = await started()
  expect(await upgrade(token)).toMatchObject({ status: 101 })
  expect(await status('/rpc', { authorization: `Bearer ${token}` })).toBe(204)
  expect(await status('/rpc')).toBe(401)
  for (const wrong of ['', token.slice(1), `${token}x`, (await started()).token]) {
    expect(await upgrade(wrong)).toEqual({ status: 401 })
    expect(await status('/rpc', { authorization: `Bearer ${wrong}` })).toBe(401)
  }
})

test.each([{ host: 'rebound.example' }, { origin: 'http://other.example' }, { origin: 'null' }])(
  'the token does not help a request with %o',
  async (headers) => {
    const { token, status, upgrade } = await started()
    expect(await upgrade(token, headers)).toEqual({ status: 403 })
    expect(await status('/rpc', { ...headers, authorization: `Bearer ${token}` })).toBe(403)
  },
)

test.each([
  ['127.0.0.1', { host: 'localhost:9000', origin: 'http://localhost:9000' }, true],
  ['127.0.0.1', { host: '[::1]:4280' }, true],
  ['127.0.0.1', { host: 'localhost:4280', origin: 'http://localhost:3000' }, false],
  ['127.0.0.1', { host: '127.0.0.1.rebound.example' }, false],
  ['127.0.0.1', {}, false],
  ['0.0.0.0', { host: '192.0.2.7:4280' }, true],
  ['0.0.0.0', { host: 'rebound.example:4280' }, false],
  ['Desk.example', { host: 'desk.example:4280' }, true],
])('bound to %s, %o is let in: %s', (boundHost, headers, allowed) => {
  expect(objectionTo(headers, boundHost) === undefined).toBe(allowed)
})

test('a broken frame ends that connection alone', async () => {
  const { token, upgrade } = await started()
  const { socket } = await upgrade(token)
  socket.send(Buffer.from([0xff]), { binary: false })
  await once(socket, 'close')
  expect(await upgrade(token)).toMatchObject({ status: 101 })
})

test('a port that is taken is named, with the remedy', async () => {
  const port = Number(new URL((await started()).url).port)
  await expect(startServer({ host: '127.0.0.1', port, parts: [] })).rejects.toThrow(
    new RegExp(`Port ${port} is in use.*--port`),
  )
})
