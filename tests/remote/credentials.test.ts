import { expect, test } from 'vitest'
import { teamSchema } from '../../agents/domain/team.ts'
import { consentItems } from '../../agents/teams/consent-items.ts'
import { CARD_PATH, cardAt, claimsOf, deskFor, journalText, opened, startPeer, status, task } from './peer.ts'

const TOKEN = 'tok-3f9a/77+c1'
const env = { env: { KEY: TOKEN } }
const done = { SendStreamingMessage: () => ({ task: task('COMPLETED', 'Done') }) }

test('a 401 waits for a token, which is then sent, and is kept nowhere even when echoed', async () => {
  const peer = await startPeer({
    SendStreamingMessage: ({ headers, json }) =>
      headers.authorization === `Bearer ${TOKEN}` ? { task: task('COMPLETED', `Hello ${TOKEN}`) } : json(401, {}),
  })
  const desk = await deskFor(peer)
  const { state, waiting, runId } = await desk.run()
  expect([state, waiting[0].wait]).toMatchObject(['auth-required', { kind: 'credential', origin: peer.url }])
  desk.workbench.secrets.set(peer.url, TOKEN)
  expect((await desk.resume(runId)).text).toBe('Hello [removed]')
  expect(journalText(desk)).not.toContain(TOKEN)
  expect(claimsOf(desk)).toHaveLength(1)
})

test('auth-required waits for a token, and the same task goes on', async () => {
  const needs = status('AUTH_REQUIRED', 'Sign in')
  const peer = await startPeer({
    SendStreamingMessage: ({ send, headers }) =>
      headers.authorization ? send(status('COMPLETED', 'In')) : send(opened, needs),
    GetTask: () => task('', '', { status: needs.statusUpdate.status }),
  })
  const desk = await deskFor(peer)
  const { waiting, runId } = await desk.run()
  expect(waiting[0].wait.question).toContain('Sign in')
  desk.workbench.secrets.set(peer.url, TOKEN)
  expect((await desk.resume(runId)).text).toBe('In')
  const { params } = peer.calls('SendStreamingMessage')[1]
  expect(params.message.taskId).toBe('t1')
  expect(JSON.stringify(params)).not.toContain(TOKEN)
})

test('a task that was authorised by another way is not sent a message', async () => {
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => send(opened, status('AUTH_REQUIRED', 'Open the link')),
    GetTask: () => task('COMPLETED', 'In'),
  })
  const desk = await deskFor(peer)
  expect((await desk.resume((await desk.run()).runId)).text).toBe('In')
  expect(peer.calls('SendStreamingMessage')).toHaveLength(1)
})

test.each([
  [{ apiKeySecurityScheme: { location: 'header', name: 'X-Pass' } }, { headers: { 'x-pass': TOKEN } }],
  [{ type: 'apiKey', in: 'query', name: 'k' }, { path: `/rpc?k=${encodeURIComponent(TOKEN)}` }],
  [{ type: 'apiKey', in: 'cookie', name: 'k' }, { headers: { cookie: `k=${TOKEN}` } }],
  [{ httpAuthSecurityScheme: { scheme: 'Basic' } }, { headers: { authorization: `Basic ${TOKEN}` } }],
  [{ type: 'apiKey', in: 'header', name: 'Host' }, { headers: { authorization: `Bearer ${TOKEN}` } }],
])('the token goes where the card asks, and not into the journal (%j)', async (way, expected) => {
  const peer = await startPeer(done, (url) => ({ [CARD_PATH]: cardAt(url, { securitySchemes: { way } }) }))
  const desk = await deskFor(peer, { tokenEnv: 'KEY' }, env)
  await desk.run()
  expect(peer.calls('SendStreamingMessage')[0]).toMatchObject(expected)
  expect(JSON.stringify(peer.heard[0].headers) + journalText(desk)).not.toContain('tok-3f9a')
})

test('a secret in the address is not in the journal', async () => {
  const desk = await deskFor(await startPeer(done))
  desk.team.agents.far.endpoint = `${desk.team.agents.far.url}/rpc?api_key=hush-hush`
  desk.save()
  expect((await desk.run()).text).toBe('Done')
  expect(journalText(desk)).not.toContain('hush-hush')
})

test('a card that names another origin is not followed until `endpoint` says so, and a stored token stays behind', async () => {
  const other = await startPeer(done)
  const peer = await startPeer(done, () => ({ [CARD_PATH]: cardAt(other.url) }))
  const desk = await deskFor(peer)
  desk.workbench.secrets.set(peer.url, TOKEN)
  const mismatch = { named: `${other.url}/rpc`, here: `${peer.url}/rpc` }
  expect((await desk.workbench.remotes.inspect(peer.url)).mismatch).toEqual(mismatch)
  expect((await desk.run()).root.statusText).toContain(
    `"endpoint" to the address that you trust: ${mismatch.here} or ${mismatch.named}`,
  )
  expect(other.heard).toEqual([])

  desk.team.agents.far.endpoint = mismatch.named
  desk.save()
  expect((await desk.run()).text).toBe('Done')
  expect(other.heard.map(({ headers }) => headers.authorization)).toEqual([undefined])
})

test('a card that calls its own server localhost is called where it was found', async () => {
  const peer = await startPeer(done, (url) => ({ [CARD_PATH]: cardAt(url.replace('127.0.0.1', 'localhost')) }))
  expect((await (await deskFor(peer)).run()).text).toBe('Done')
  expect(`http://${peer.calls('SendStreamingMessage')[0].headers.host}`).toBe(peer.url)
})

test('no redirect to another origin is followed, for a call or for a card', async () => {
  const other = await startPeer(done)
  const redirect = ({ response }) => void response.writeHead(307, { location: other.url + CARD_PATH })
  const peer = await startPeer({ SendStreamingMessage: redirect, 'GET /moved.json': redirect })
  const desk = await deskFor(peer, { tokenEnv: 'KEY' }, env)
  expect((await desk.run()).root.statusText).toContain(`redirects to ${other.url}`)
  await expect(desk.workbench.remotes.inspect(`${peer.url}/moved.json`)).rejects.toThrow(`a redirect to ${other.url}`)
  expect(other.heard).toEqual([])
})

test('the consent list names each origin that the variable goes to', () => {
  const far = { url: 'https://a.example/x', endpoint: 'b.example:50051', tokenEnv: 'KEY' }
  expect(
    consentItems(teamSchema.parse({ switchboard: 1, name: 'T', agents: { far } }), 'team.yaml').map(({ text }) => text),
  ).toEqual([
    'Send the environment variable KEY to https://a.example',
    'Send the environment variable KEY to https://b.example:50051',
  ])
})
