import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { teamSchema } from '../../agents/domain/team.ts'
import { consentItems } from '../../agents/teams/consent-items.ts'
import { folderWith } from './team-folder.ts'

const asked = (fields, dir = folderWith()) =>
  consentItems(teamSchema.parse({ switchboard: 1, name: 'T', ...fields }), join(dir, 'team.yaml')).map(
    ({ text }) => text,
  )
const reading = (...files) => ({
  agents: { a: { skills: files.map((t) => ({ id: 's', query: { tables: { t }, sql: 'select 1' } })) } },
})

test('files in the team folder need no consent; others do, through links too', () => {
  const root = folderWith({ 'team/..odd.csv': '', 'team-2/a.csv': '', 'private/b.csv': '' })
  const dir = join(root, 'team')
  symlinkSync(join(root, 'private'), join(dir, 'link'))
  symlinkSync(dir, join(root, 'alias'))
  expect(asked(reading('..odd.csv', 'later/x.csv'), join(root, 'alias'))).toEqual([])
  expect(asked(reading('../team-2/a.csv', 'link/b.csv', 'link/later.csv', 'link/b.csv'), dir)).toEqual(
    ['team-2/a.csv', 'private/b.csv', 'private/later.csv'].map((file) => expect.stringContaining(join(root, file))),
  )
  expect(asked({ tools: { t: { kind: 'folder', path: '..', permissions: { write: 'off' } } } }, dir)).toEqual([
    expect.stringContaining(`${root},`),
  ])
})

test('every module and command is listed in full', () => {
  const dir = folderWith()
  const agents = { a: { skills: [{ id: 's', module: 'score.js' }] } }
  const tools = { t: { kind: 'mcp', command: 'server', args: ['two words', 'a\nb'] } }
  expect(asked({ agents, tools }, dir)).toEqual([
    `Run the code in ${join(dir, 'score.js')}`,
    'Start the command server "two words" "a\\nb"',
  ])
})

test.each([
  [{ provider: 'openai' }, []],
  [{ provider: 'openai', apiKeyEnv: 'OPENAI_API_KEY' }, []],
  [{ provider: 'openai-compatible', baseUrl: 'http://127.0.0.1:1/v1' }, []],
  [{ provider: 'openai', apiKeyEnv: 'OTHER' }, ['OTHER to https://api.openai.com']],
  [{ provider: 'anthropic', apiKeyEnv: 'OPENAI_API_KEY' }, ['OPENAI_API_KEY to https://api.anthropic.com']],
  [
    { provider: 'openai', baseUrl: 'http://127.0.0.1:1/v1', apiKeyEnv: 'OPENAI_API_KEY' },
    ['OPENAI_API_KEY to http://127.0.0.1:1'],
  ],
  [{ provider: 'openai-compatible', baseUrl: 'http://127.0.0.1:1/v1', apiKeyEnv: 'K' }, ['K to http://127.0.0.1:1']],
])("only a provider's usual key goes to its own address unasked: %j", (model, expected) => {
  expect(asked({ models: { m: { id: 'x', ...model } } })).toEqual(expected.map((text) => expect.stringContaining(text)))
})

test("a remote agent's token is listed with its origin", () => {
  expect(asked({ agents: { a: { url: 'http://127.0.0.1:1/a', tokenEnv: 'T' } } })).toEqual([
    'Send the environment variable T to http://127.0.0.1:1',
  ])
})
