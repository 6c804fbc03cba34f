import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { teamSchema } from '../../agents/domain/team.ts'
import { checkTeam } from '../../agents/domain/team-check.ts'
import { parseTeam } from '../../agents/teams/parse-team.ts'
import { readTeamFile } from '../../agents/teams/read-team.ts'
import { SCHEMA_FILE, teamJsonSchema } from '../../scripts/team-schema.ts'
import { folderWith, HEAD, teamFileWith } from './team-folder.ts'

const read = (text) => readTeamFile(teamFileWith(text))
const told = (text) => read(text).problems.map(({ line, message, fix }) => `${line}: ${message} ${fix}`)
const agent = (lines) => `${HEAD}agents:\n  a:\n    ${lines.replaceAll('\n', '\n    ')}\n  writer: {}\n`
const skill = (fields) => agent(`skills:\n  - { id: s, ${fields} }`)

describe('a problem gives its line and its fix', () => {
  test.each([
    ['a tab', `${HEAD}agents:\n\ta: {}\n`, /^4: .*tab.*spaces/],
    ['a repeated key', agent('fee: 1\nfee: 2'), /^6: The key "fee" is there twice/],
    ['an unquoted template', agent('instructions: {{name}}'), /^5: .*in quotes/],
    ['an alias with no anchor', agent('wallet: *w'), /^5: .*anchor/],
    ['an alias inside its anchor', `${HEAD}agents: &all\n  a: *all\n`, /^4: .*anchor/],
    ['an empty file', '', /^1: The file holds no team/],
    ['a newer format', 'name: x\nswitchboard: 2\nnovelty: 1\n', /^2: .*version 2.*Update/],
    ['a misspelt key', agent('instrucions: x'), /^5: Unknown key "instrucions".*Did you mean "instructions"/],
    ['a misspelt key in a union', agent('then:\n  - to: writer\n    eahc: rows'), /^7: .*Did you mean "each"/],
    ['a wrong type in a union', agent('connections:\n  - { to: writer, use: [x] }'), /^6: .*use" must be text/],
    ['a value that fits no choice', agent('then: [[writer]]'), /^5: .*must be text or a mapping.*to, each/],
    ['a list written as one word', agent('then: writer'), /^5: .*must be a list.*\[a, b\]/],
    ['a dollar sign', agent('fee: $1'), /^5: .*must be a number.*currency/],
    ['a negative fee', agent('fee: -1'), /^5: .*too small.*at least 0/],
    ['a wrong choice', agent('wallet: { period: monthly }'), /^5: .*Did you mean "month"/],
    ['a wrong tool kind', `${HEAD}tools:\n  t: { kind: foldr }\n`, /^4: .*"tavily" or .*"folder"/],
    ['a missing key', 'switchboard: 1\n', /^1: "name" is missing/],
    ['a reserved id', `${HEAD}agents:\n  user: {}\n`, /^4: "user" cannot be an id.*reserved/],
    ['no agents', HEAD, /^1: The team has no agents/],
    ['an unknown entry', `${agent('fee: 0')}entry: writter\n`, /^7: .*Did you mean "writer"/],
    ['an unknown agent', agent('connections:\n  - wrtier'), /^6: There is no agent "wrtier". Did you mean "writer"/],
    ['an inherited name', agent('then: [constructor]'), /^5: There is no agent "constructor"/],
    ['an unknown model', agent('model: smart'), /^5: There is no model "smart"/],
    ['a server with no address', agent('model: openai-compatible/x'), /^5: .*baseUrl/],
    ['no baseUrl', `${agent('model: m')}models:\n  m: { provider: openai-compatible, id: x }`, /^8: .*no baseUrl/],
    ['an unknown tool', agent('tools: [search]'), /^5: There is no tool "search"/],
    ['an edge to itself', agent('then: [a]'), /^5: "a" names itself/],
    ['a repeated edge', agent('connections:\n  - writer\n  - to: writer'), /^7: .*twice/],
    ['an agent that can do nothing', agent('model: none'), /^5: .*can do nothing/],
    ['no handler', skill('patterns: [hi]'), /^6: .*no handler/],
    ['two handlers', skill('reply: x, tool: y'), /^6: .*several handlers: reply, tool/],
    ['a repeated skill', agent('skills:\n  - { id: s, reply: x }\n  - { id: s, reply: y }'), /^7: .*two skills/],
    ['an open brace', skill('reply: x, patterns: ["hi {name"]'), /^6: .*unbalanced/],
    ['adjacent placeholders', skill('reply: x, patterns: ["hi {a} {b}"]'), /^6: .*side by side/],
    ['an unsupplied value', skill('reply: "{{nmae}}", patterns: ["hi {name}"]'), /^6: .*Did you mean "name"/],
    ['an unsupplied parameter', skill('query: { tables: {}, sql: "select :n, \':m\'" }, patterns: [hi]'), /^6: .*"n"/],
    ['a missing module', skill('module: gone.js'), /^6: There is no file "gone.js"/],
    ['a missing table', skill('query: { tables: { t: gone.csv }, sql: select 1 }'), /^6: There is no file "gone.csv"/],
    ['another encoding', Buffer.from(`${HEAD}description: café`, 'latin1'), /^3: .*UTF-8/],
    ['a huge file', `${HEAD}#${'x'.repeat(2e6)}`, /^1: .*2 MB/],
  ])('%s', (_, text, expected) => {
    expect(told(text)).toEqual([expect.stringMatching(expected)])
  })

  test.each([
    'apiKey: sk-abc123',
    'apiKeyEnv: sk-abc123',
    'apiKey:sk-abc123',
    'apiKey: "sk-abc123',
    'price: sk-abc123',
  ])('a key is never echoed: %s', (pair) => {
    const problems = told(`${HEAD}models:\n  m: { provider: openai, id: x, ${pair} }\n`).join()
    expect(problems).toMatch(pair === 'apiKey: sk-abc123' ? /^4: .*apiKeyEnv/ : /^\d/)
    expect(problems).not.toContain('abc123')
  })

  test('a cycle of then is named in full, and the team is still given', () => {
    const { team, problems } = read(`${HEAD}agents:\n  s: { then: [a] }\n  a: { then: [b] }\n  b: { then: [a] }\n`)
    expect(problems).toMatchObject([{ line: 6, message: expect.stringContaining(': a → b → a.') }])
    expect(team.agents.b.then).toEqual([{ to: 'a' }])
  })

  test('aliases that multiply are refused', () => {
    const levels = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]`)
    expect(told(`${HEAD}l0: &l0 [x]\n${levels.join('\n')}`)).toEqual([expect.stringContaining('expands to over')])
  })

  test('damaged text gives problems, never a crash', async () => {
    const good = readFileSync('resources/teams/blog-team/team.yaml', 'utf8')
    const junk = fc.constantFrom('', ':', '\t', '"', '[', '{', '&a ', '*a', '<<: ', '!x ', '- ', '\n', '? ', '---\n')
    await fc.assert(
      fc.property(fc.nat(good.length), fc.nat(30), junk, (at, cut, text) => {
        const { team, problems } = parseTeam(good.slice(0, at) + text + good.slice(at + cut))
        expect(team === null).toBe(problems.length > 0)
      }),
      { seed: 1, numRuns: 300 },
    )
  })
})

describe('good files', () => {
  test('ids that look like numbers keep their spelling, and the first agent is the entry', () => {
    const { team, problems } = read(`${HEAD}agents:\n  007: { then: [2, { to: 1 }] }\n  2: { name: 1.0 }\n  1: {}\n`)
    expect(problems).toEqual([])
    expect(team).toMatchObject({ entry: '007', agents: { 2: { name: '1.0' } } })
    expect(team.agents['007'].then).toEqual([{ to: '2' }, { to: '1' }])
  })

  test('hundreds of agents can share one anchor', () => {
    const copies = Array.from({ length: 300 }, (_, n) => `  a${n}: { <<: *base, name: Copy }\n`).join('')
    const { team, problems } = read(`${HEAD}agents:\n  base: &base { fee: 2, name: Base }\n${copies}`)
    expect(problems).toEqual([])
    expect(team.agents.a299).toMatchObject({ fee: 2, name: 'Copy' })
  })

  test('connections may form a cycle, and an each edge supplies any placeholder', () => {
    const agents = `  a: { connections: [b], then: [{ to: b, each: rows }] }
  b: { connections: [a], skills: [{ id: s, patterns: [hi], reply: "{{name}}" }] }`
    expect(told(`${HEAD}agents:\n${agents}`)).toEqual([])
  })

  test('a long pipeline full of joins is checked', () => {
    const ids = Array.from({ length: 20_000 }, (_, n) => `a${n}`)
    const agents = Object.fromEntries(ids.map((id, n) => [id, Object.fromEntries([['then', ids.slice(n + 1, n + 3)]])]))
    expect(checkTeam(teamSchema.parse({ switchboard: 1, name: 'Long', agents }))).toEqual([])
  })
})

test('a missing file or a folder is refused', () => {
  const dir = folderWith()
  for (const path of [dir, join(dir, 'no.yaml')]) {
    expect(() => readTeamFile(path)).toThrow(expect.objectContaining({ code: 'not-found' }))
  }
})

test('the JSON Schema is current (else run: node scripts/team-schema.ts)', () => {
  expect(JSON.parse(readFileSync(SCHEMA_FILE, 'utf8'))).toEqual(teamJsonSchema())
})

test('a key in the query of an address is refused, and not repeated', () => {
  const { success, error } = teamSchema.safeParse({
    switchboard: 1,
    name: 'T',
    models: { m: { provider: 'openai-compatible', id: 'x', baseUrl: 'http://127.0.0.1:1/v1?api_key=hunter3pass' } },
  })
  expect([success, error.issues[0].message]).toEqual([false, expect.stringMatching(/^take the key out[^=]*$/)])
})
