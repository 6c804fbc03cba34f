import { statSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { verifyAgentCardSignature } from '@a2a-js/sdk'
import { expect, onTestFinished, test, vi } from 'vitest'
import { INPUTS_EXTENSION } from '../../main/server/a2a/cards.ts'
import { PATIENCE, replies } from '../support/desk.ts'
import { host, message } from './host.ts'

const CARD = '/.well-known/agent-card.json'
const greet = { id: 'greet', patterns: ['greet {name}', 'greet {name} in {language}'], reply: 'Hello, {{name}}' }

function quietly(method) {
  const spy = vi.spyOn(console, method).mockImplementation(() => {})
  onTestFinished(() => spy.mockRestore())
  return spy
}

test('a card says what its agent does, and nothing of its instructions', async () => {
  const served = await host({
    agents: {
      router: { model: 'none', connections: ['greeter'] },
      greeter: { model: 'none', skills: [greet], expose: false },
      thinker: { instructions: 'The password is swordfish' },
    },
  })
  const router = await served.json(CARD)
  expect(router.skills).toMatchObject([{ id: 'greet', examples: greet.patterns }])
  expect(router.capabilities.extensions.find(({ uri }) => uri === INPUTS_EXTENSION).params.greet).toEqual({
    type: 'object',
    properties: { name: { type: 'string' }, language: { type: 'string' } },
    required: ['name'],
  })
  const call = message([{ data: { skill: 'greet', input: { name: 'Ada' } } }])
  expect((await served.rpc('SendMessage', { message: call })).result.task.artifacts[0].parts).toEqual([
    { text: 'Hello, Ada' },
  ])

  const thinker = await served.json(`/agents/thinker${CARD}`)
  expect(thinker.skills).toMatchObject([{ description: 'Answers requests with a language model.' }])
  expect(JSON.stringify(thinker)).not.toContain('swordfish')
  for (const id of ['greeter', 'nobody', 'constructor'])
    expect((await served.request(`/agents/${id}${CARD}`)).status).toBe(404)
})

test('the official SDK verifies a card against the served keys, and not once it is altered', async () => {
  const served = await host({ agents: { greeter: { model: 'none', skills: [greet] } } }, { grpcPort: 0 })
  const verify = verifyAgentCardSignature(async (kid, jku) => {
    const { keys } = await served.json(jku.replace(served.url, ''))
    return keys.find((key) => key.kid === kid)
  })
  const card = await served.json(CARD)
  await verify(card)
  await verify((await served.rpc('GetExtendedAgentCard')).result)
  quietly('debug')
  await expect(verify({ ...card, name: 'Other' })).rejects.toThrow('No valid signatures')
  expect((await served.json('/.well-known/jwks.json')).keys[0]).not.toHaveProperty('d')
  expect(statSync(join(served.dataDir, 'card-key.pem')).mode & 0o777).toBe(0o600)
})

test("a card's addresses follow the Host header, or the public URL", async () => {
  const addressVia = async ({ url }, name) => {
    const card = await new Promise((done) => get(url + CARD, { headers: { host: name } }, (reply) => done(json(reply))))
    return JSON.stringify(card).match(/"url":"(.*?)"/)?.[1]
  }
  const tunnelled = await host({ agents: { a: {} } })
  expect(await addressVia(tunnelled, 'localhost:9000')).toBe('http://localhost:9000/agents/a/a2a')
  expect(await addressVia(tunnelled, 'rebound.example')).toBeUndefined()
  const proxied = await host({ agents: { a: {} } }, { publicUrl: 'https://team.example/desk/' })
  expect(await addressVia(proxied, 'team.example')).toBe('https://team.example/desk/agents/a/a2a')
})

test('cards follow edits to the team file, and the last good team is served while it is broken', async () => {
  const served = await host({ agents: { a: replies('Hi') } })
  const headers = { 'if-none-match': (await served.request(CARD)).headers.get('etag') }
  expect((await served.request(CARD, undefined, { headers })).status).toBe(304)

  const complaints = quietly('error')
  writeFileSync(served.path, 'agents: [')
  expect((await served.rpc('SendMessage', { message: message('x') })).result.task.status.state).toBe(
    'TASK_STATE_COMPLETED',
  )
  expect(complaints).toHaveBeenCalledOnce()

  served.team.agents.a.name = 'Renamed'
  served.save()
  await vi.waitFor(async () => expect((await served.json(CARD)).name).toBe('Renamed'), PATIENCE)
  expect((await served.request(CARD, undefined, { headers })).status).toBe(200)
})
