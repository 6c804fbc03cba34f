import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { chatCompletions } from '../../agents/models/chat-completions.ts'
import { keySlot } from '../../agents/store/secrets.ts'
import { asks, openDesk } from '../support/desk.ts'

function read(deltas) {
  const reply = { text: '', calls: [], slots: new Map(), fresh: '', outputBytes: 0, deltas: 0 }
  for (const delta of deltas) chatCompletions.read(JSON.stringify({ choices: [{ delta }] }), reply)
  return reply
}

test('tool calls come out whole however they are cut up, interleaved or numbered', async () => {
  const call = fc.array(fc.string(), { minLength: 1, maxLength: 4 })
  await fc.assert(
    fc.property(fc.array(call, { maxLength: 4 }), fc.constantFrom('own', 'zero', 'none'), (calls, numbering) => {
      const pieces = calls.flatMap((parts, n) =>
        parts.map((args, round) => ({
          round,
          index: { own: n, zero: 0, none: undefined }[numbering],
          id: round === 0 ? `id${n}` : undefined,
          function: { name: round === 0 ? `tool${n}` : undefined, arguments: args },
        })),
      )
      if (numbering === 'own') pieces.sort((a, b) => a.round - b.round)
      expect(read(pieces.map((piece) => ({ tool_calls: [piece] }))).calls).toEqual(
        calls.map((parts, n) => ({ id: `id${n}`, name: `tool${n}`, args: parts.join('') })),
      )
    }),
    { seed: 1 },
  )
})

test.each([
  [{ error: { status: 401, message: 'Bad key sk-very-secret' } }, /did not accept the key.*Bad key \[key\]/],
  [{ error: { status: 404 } }, /does not know the model "test-model"/],
  [{ error: { status: 400, message: 'Maximum context length is 8' } }, /too long for test-model/],
  [{ error: { status: 429, headers: { 'retry-after': '3600' } } }, /limiting requests/],
  [{ error: { status: 307, headers: { location: '/elsewhere' } } }, /redirects/],
  [{ text: 'Half an', finish: 'length' }, /cut off.*maxOutputTokens/],
  [{ text: '' }, /empty answer/],
])('a model that answers %j fails with a plain message, and the key is stored nowhere', async (said, message) => {
  const desk = await openDesk({
    agents: { a: {} },
    scripts: { a: () => said },
    model: { apiKeyEnv: 'KEY' },
    env: { KEY: 'sk-very-secret' },
  })
  expect((await desk.run()).root).toMatchObject({ state: 'failed', statusText: expect.stringMatching(message) })
  expect(desk.server.requests).toMatchObject([
    { headers: { authorization: 'Bearer sk-very-secret' }, body: { max_tokens: 4096 } },
  ])
  desk.expectBooksClosed()
  for (const name of readdirSync(desk.dataDir).filter((name) => /\.db(-wal)?$/.test(name))) {
    expect(readFileSync(join(desk.dataDir, name), 'latin1')).not.toContain('sk-very-secret')
  }
})

test('a server that is not running costs nothing, and the message says so', async () => {
  const desk = await openDesk({ agents: { a: {} } })
  desk.server.close()
  expect((await desk.run()).root.statusText).toMatch(/Cannot reach http:\/\/127.0.0.1/)
  expect(desk.receipts()).toEqual([])
})

test('a kept connection that the server has closed costs nothing, and the call goes out on a new one', async () => {
  const turns = [{ text: 'One' }, { hangUp: true }, { text: 'Two' }]
  const desk = await openDesk({ agents: { a: {} }, scripts: { a: () => turns.shift() } })
  await desk.run()
  expect(await desk.run()).toMatchObject({ text: 'Two', notes: [], spend: { calls: 1, basis: 'reported' } })
})

test('a model without tools still writes, but cannot manage', async () => {
  const picky = ({ tools }) =>
    tools.length > 0 ? { error: { status: 400, message: 'tiny does not support tools' } } : undefined
  const desk = await openDesk({
    agents: { manager: { connections: ['a'] }, a: {} },
    scripts: { manager: picky, a: picky },
  })
  expect((await desk.run('Go', { agent: 'a' })).text).toBe('a is done')
  expect((await desk.run()).root.statusText).toContain('cannot call tools')
})

test('an entered key goes only to the origin that it was entered for', async () => {
  const desk = await openDesk({ agents: { manager: { connections: ['a'] }, a: {} }, scripts: { manager: asks('a') } })
  desk.workbench.secrets.set(keySlot(desk.server.url.replace('127.0.0.1', 'localhost')), 'sk-other')
  await desk.run()
  expect(desk.server.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined, undefined])
})

test('the model list comes from the server, and a test call is billed like any other', async () => {
  const { workbench, server } = await openDesk({ agents: { a: {} } })
  expect(await workbench.models.listModels(server.model)).toEqual(['test-model'])
  await expect(workbench.models.listModels({ ...server.model, baseUrl: new URL(server.url).origin })).rejects.toThrow(
    '/v1',
  )
  expect(await workbench.runs.testModel(server.model)).toMatchObject({
    state: 'completed',
    spend: { costNano: server.billedNano() },
  })
})
