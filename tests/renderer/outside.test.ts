import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { teamSchema } from '../../agents/domain/team.ts'
import { readAddress, remoteAgent } from '../../renderer/remote/remote-agent.ts'
import { sampleCall } from '../../renderer/serving/sample-call.ts'
import { readCaller, readOptions } from '../../renderer/serving/serving-drafts.ts'
import { shareColors } from '../../renderer/ui/agent-color.ts'

test('up to eight agents all differ in colour, and adding one recolours none', async () => {
  const property = fc.property(fc.uniqueArray(fc.string(), { minLength: 1, maxLength: 8 }), (ids) => {
    const colors = [...shareColors(ids)]
    expect(new Set(colors.map(([, color]) => color)).size).toBe(ids.length)
    expect([...shareColors(ids.slice(0, -1))]).toEqual(colors.slice(0, -1))
  })
  await fc.assert(property, { seed: 1 })
})

test('any name on a card makes an agent that a team file can hold', async () => {
  const names = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 200 }), fc.constantFrom('user', 'constructor', ' '))
  const property = fc.property(names, (name) => {
    const { id, agent } = remoteAgent({ url: 'https://a.example', name, description: name, dialect: '1.0' })
    expect(teamSchema.safeParse({ switchboard: 1, name: 'T', agents: { [id]: agent } }).error).toBeUndefined()
  })
  await fc.assert(property, { seed: 1 })
})

test('an address without a scheme is https, except on this machine', () => {
  const typed = [' a.example/x ', 'localhost:9000', 'localhost.a.example', 'ftp://a.example', 'me:pw@a.example', '']
  const read = ['https://a.example/x', 'http://localhost:9000', 'https://localhost.a.example']
  expect(typed.flatMap((text) => readAddress(text) ?? [])).toEqual(read)
})

test('pasted pages become origins, and each bad field is named', () => {
  const allowOrigins = 'https://App.example/page, http://localhost:5173/\n'
  expect(readOptions({ port: ' 80 ', grpcPort: '', allowOrigins }).value).toEqual({
    port: 80,
    allowOrigins: ['https://app.example', 'http://localhost:5173'],
  })
  const { errors } = readOptions({ port: '', grpcPort: '70000', allowOrigins: '*' })
  expect(Object.keys(errors)).toEqual(['port', 'grpcPort', 'allowOrigins'])
  const caller = readCaller({ name: ' ', agents: [], rate: '1,5', dailyBudgetNano: '-1', admin: false })
  expect(Object.keys(caller.errors)).toEqual(['name', 'agents', 'rate', 'dailyBudgetNano'])
})

test('the sample call carries its prompt as text, under an id that the shell completes', () => {
  const text = `it's "$(echo no)" \`echo no\` $& \\n`
  const line = sampleCall('http://127.0.0.1:1', 'writer', text, 'abc')
  const body = execFileSync('bash', ['-c', `curl() { printf %s "\${@: -1}"; }\n${line}`], { encoding: 'utf8' })
  expect(JSON.parse(body).params.message).toMatchObject({
    messageId: expect.stringMatching(/^abc-\d+-\d+$/),
    parts: [{ text }],
  })
})
