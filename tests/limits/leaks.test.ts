import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { EchoFilter } from '../../agents/net/echo.ts'
import { withoutSplitSecrets } from '../../agents/remote/read-split-secrets.ts'
import { keySlot, Secrets } from '../../agents/store/secrets.ts'
import { hideAddresses } from '../../agents/tasks/hide-addresses.ts'
import { statusWhileWaiting } from '../../agents/tasks/protocol-task.ts'
import { host, message } from '../a2a-server/host.ts'
import { chunk, listen, opened, startPeer, status, task } from '../remote/peer.ts'
import { asks, openDesk } from '../support/desk.ts'

const KEY = 'sk-live-0123456789abcdef'

const everythingIn = (desk) =>
  JSON.stringify(
    desk
      .sql(`select name from sqlite_schema where type = 'table'`)
      .map(({ name }) => desk.sql(`select * from "${name}"`)),
  )

test('a key that a model echoes, in pieces or in a tool call, is stored nowhere', async () => {
  const script = ({ results }) =>
    results.length > 0
      ? { text: ['Your key is s', KEY.slice(1, 9), `${KEY.slice(9)}, as always`] }
      : { calls: [['lookup', { key: KEY }]], usage: { prompt_tokens: 1, completion_tokens: 1, key: KEY } }
  const desk = await openDesk({
    agents: { one: {} },
    scripts: { one: script },
    model: { apiKeyEnv: 'K' },
    env: { K: KEY },
  })
  expect((await desk.run()).text).toBe('Your key is [removed], as always')
  expect(everythingIn(desk)).not.toContain(KEY.slice(9))
})

test('a token that a remote agent echoes in pieces is stored nowhere', async () => {
  const pieces = [chunk(`It is ${KEY.slice(0, 9)}`), chunk(KEY.slice(9))]
  const peer = await startPeer({
    SendStreamingMessage: ({ send }) => void send(opened, ...pieces, status('COMPLETED')),
  })
  const desk = await openDesk({ agents: { far: { url: peer.url, tokenEnv: 'K' } }, env: { K: KEY } })
  expect((await desk.run()).text).toBe('It is [removed]')
  expect(everythingIn(desk)).not.toContain(KEY.slice(9))
})

test("a manager cannot repeat to an outside caller the address in its delegate's failure", async () => {
  const gone = await listen(() => {})
  gone.close()
  const agents = { boss: { connections: [{ to: 'far' }] }, far: { url: gone.url } }
  const desk = await host({ agents, scripts: { boss: asks('far') } })
  expect(JSON.stringify(await desk.rpc('SendMessage', { message: message('Go') }))).toContain('Cannot reach [address]')
})

test('a word that only stands in for a key stays in the answer', () => {
  expect(new EchoFilter('ollama').pass('Install ollama')).toBe('Install ollama')
})

test('however a text is cut, a secret in it is hidden and all else arrives', async () => {
  const texts = fc.array(fc.constantFrom(KEY, 's', 'sk-', KEY.slice(0, -1), ' word ')).map((words) => words.join(''))
  const property = fc.asyncProperty(texts, fc.array(fc.nat(30)), async (text, lengths) => {
    let at = 0
    const pieces = [...lengths, text.length].map((length) => {
      at += length
      return text.slice(at - length, at)
    })
    const expected = text.replaceAll(KEY, '[removed]')
    const filter = new EchoFilter(KEY)
    expect(pieces.map((piece) => filter.pass(piece)).join('') + filter.end()).toBe(expected)

    async function* stream() {
      for (const result of [
        opened,
        ...pieces.flatMap((piece) => [chunk(piece), status('WORKING')]),
        status('COMPLETED'),
      ])
        yield { body: { result }, sizeBytes: 0, streamed: true }
    }
    const arrivals = await Array.fromAsync(withoutSplitSecrets(stream(), [KEY]))
    expect(arrivals.map(({ body }) => body.result.artifactUpdate?.artifact.parts[0].text ?? '').join('')).toBe(expected)
  })
  await fc.assert(property, { seed: 1 })
})

test("a failure tells the owner where a model or an agent is, and an outside caller doesn't learn it", async () => {
  const gone = await listen(() => {})
  gone.close()
  const desk = await host({ agents: { near: {}, far: { url: gone.url } }, model: { baseUrl: `${gone.url}/v1` } })
  for (const agent of ['near', 'far']) {
    const sent = { message: message('Go') }
    const told = await (await desk.request(`/agents/${agent}/rest/message:stream`, sent)).text()
    const listed = await (await desk.request(`/agents/${agent}/rest/tasks`)).text()
    for (const text of [told, listed]) {
      expect(text).toContain('Cannot reach [address]')
      expect(text).not.toContain('127.0.0.1')
    }
  }
  for (const { text } of desk.sql('select status_text as text from tasks')) expect(text).toContain(gone.url)
})

test.each([
  [
    'Cannot reach http://gpu:8000. (getaddrinfo ENOTFOUND gpu)',
    'Cannot reach [address]. (getaddrinfo ENOTFOUND [address])',
  ],
  ['At https://a.test/v1?x=1: connect ECONNREFUSED ::1:80', 'At [address]: connect ECONNREFUSED [address]'],
  ['m.mjs failed at line 3: 10.0.0.7:443 and [fd00::1]:80', 'm.mjs failed at line 3: [address] and [address]'],
])('addresses are hidden in "%s"', (text, hidden) => expect(hideAddresses(text)).toBe(hidden))

test("a model's key does not go to an agent on the same origin", async () => {
  const peer = await startPeer({ SendStreamingMessage: ({ send }) => void send({ task: task('COMPLETED', 'Done') }) })
  const desk = await openDesk({ agents: { far: { url: peer.url } }, model: { baseUrl: `${peer.url}/v1` } })
  desk.workbench.secrets.set(keySlot(peer.url), KEY)
  await desk.run()
  desk.workbench.secrets.set(peer.url, 'agent-token')
  await desk.run()
  const sent = peer.calls('SendStreamingMessage').map(({ headers }) => headers.authorization)
  expect(sent).toEqual([undefined, 'Bearer agent-token'])
  expect(desk.workbench.secrets.get(keySlot(peer.url))).toBe(KEY)
})

test('a secret that was stored for a whole origin still works, but for no agent where a model is', async () => {
  const desk = await openDesk({ agents: { one: {} } })
  await desk.run()
  const { store } = desk.workbench
  const [model, agent] = [new URL(desk.server.url).origin, 'https://agent.test']
  for (const origin of [model, agent])
    store.write(() => store.sql('insert into secrets values (?, ?)').run(origin, Buffer.from(KEY)))
  const secrets = new Secrets(store, { encrypt: (text) => Buffer.from(text), decrypt: String }, {})
  expect([secrets.get(keySlot(model)), secrets.get(model), secrets.get(agent)]).toEqual([KEY, undefined, KEY])
  secrets.set(model, '')
  expect(secrets.get(keySlot(model))).toBe(KEY)
  secrets.set(keySlot(model), '')
  expect(secrets.get(keySlot(model))).toBeUndefined()
})

test('a held message is neither shown to an outside caller nor answered by one', () => {
  const wait = { kind: 'approval', question: 'Deliver it?', output: 'Private', held: true } as const
  expect(statusWhileWaiting({ taskId: 't', caller: 'caller:ada' }, { callersApprove: true }, wait)).toEqual({
    state: 'input-required',
    text: 'Waiting for an approval from the owner of this agent.',
  })
})
