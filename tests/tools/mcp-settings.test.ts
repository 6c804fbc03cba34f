import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseMcpSettings } from '../../agents/domain/mcp-settings.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import { checkTool } from '../../agents/domain/tool-check.ts'

const entry = '{ "command": "npx", "args": ["-y", "crm"] }'
const clean = `{\n  "mcpServers": {\n    "crm": ${entry}\n  }\n}`
const one = (server) => parseMcpSettings(JSON.stringify({ mcpServers: { s: server } }))[0]

test.each([
  clean,
  `\uFEFF${clean.replaceAll('\n', '\r').replaceAll('  ', '\u00A0\u00A0')}`,
  `Add this:\n\`\`\`json\n${clean}\n\`\`\`\nThen restart.`,
  `{ // mine\n "mcp": { "inputs": [], "servers": { "crm": ${entry}, }, }, /* end */ }`,
  `"mcpServers": { "crm": ${entry} },`,
  `"crm": ${entry}`,
  '{ "name": "crm", "type": "stdio", "command": "npx -y crm" }',
])('settings read the same however they were copied: %j', (text) => {
  const spec = { kind: 'mcp', command: 'npx', args: ['-y', 'crm'] }
  expect(parseMcpSettings(text)).toEqual([{ id: 'crm', spec, secrets: {}, notes: [] }])
})

test.each([
  ['', 'nothing to read'],
  ['{ "theme": "dark" }', 'name no server'],
  [clean.replaceAll('"', '“'), 'Line 2 is not valid JSON. Replace its curly'],
  [clean.slice(0, -1), 'closing } is missing'],
  ['{ "command": "C:\\Users\\x" }', 'backslash twice'],
  [`{ "a": ${entry}, "a": ${entry} }`, '"a" a second time'],
  ['{ "mcpServers": { "a": { "args": [] } } }', 'neither a "command" nor a "url"'],
  ['{ "command": "npx", "args": "-y crm" }', '"args" must be a list'],
  ['['.repeat(100_000), 'nested'],
])('a fault is named (%#)', (text, message) => {
  expect(() => parseMcpSettings(text)).toThrow(message)
})

test('secrets are taken out of variables, arguments, headers and addresses', () => {
  const args = ['--api-key', 'one', '--token=two', '-e', 'DB_PASSWORD=three', '--header', 'Authorization: Bearer four']
  args.push('postgres://me:five@db.example/x', '--port', '8080')
  const env = { GITHUB_PAT: 'six', MAX_TOKENS: '4096', KEY_FILE: 'a.pem', API_KEY: '<your key>', B_TOKEN: `\${env:B}` }
  const local = one({ command: 'crm', args, env, autoApprove: ['x'] })
  expect(Object.values(local.secrets)).toEqual(['one', 'two', 'three', 'four', 'five', 'six'])
  expect(JSON.stringify(local.spec)).not.toMatch(/one|two|three|four|five|six/)
  expect(local.spec.env).toMatchObject({ MAX_TOKENS: '4096', KEY_FILE: 'a.pem', B_TOKEN: `\${B}` })
  expect(local.notes).toEqual(['Left out: autoApprove.', expect.stringContaining('has no value yet')])
  expect(checkTool('s', local.spec)).toEqual([])

  const remote = one({ url: 'https://crm.example/mcp?apiKey=seven&v=2', headers: { Authorization: 'Bearer eight' } })
  expect(remote.spec).toEqual({
    kind: 'mcp',
    url: `https://crm.example/mcp?apiKey=\${secret:API_KEY}&v=2`,
    headers: { Authorization: `Bearer \${secret:AUTHORIZATION}` },
  })
  expect(remote.secrets).toEqual({ API_KEY: 'seven', AUTHORIZATION: 'eight' })
})

test('ids are valid and free, and a disabled server stays off', () => {
  const text = `{ "My CRM!": ${entry}, "constructor": { "command": "x", "disabled": true } }`
  expect(parseMcpSettings(text, ['my-crm'])).toMatchObject([
    { id: 'my-crm-2' },
    { id: 'constructor-2', spec: { permissions: { '*': 'off' } } },
  ])
})

test('any paste gives servers that pass the team check, or a refusal', async () => {
  const field = fc.oneof(
    fc.string(),
    fc.array(fc.string()),
    fc.dictionary(fc.constantFrom('TOKEN', 'A'), fc.string()),
    fc.webUrl(),
  )
  const server = fc.dictionary(fc.constantFrom('command', 'args', 'env', 'url', 'headers', 'cwd'), field)
  const pastes = fc.oneof(
    fc.string(),
    fc.json(),
    server.map((value) => JSON.stringify(value)),
  )
  const property = fc.property(pastes, (text) => {
    let servers = []
    try {
      servers = parseMcpSettings(text)
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal)
    }
    for (const { id, spec } of servers) expect(checkTool(id, spec)).toEqual([])
  })
  await fc.assert(property, { seed: 4, numRuns: 500 })
})
