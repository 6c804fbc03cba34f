import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { teamSchema } from '../../agents/domain/team.ts'
import { checkTeam } from '../../agents/domain/team-check.ts'
import { consentItems } from '../../agents/teams/consent-items.ts'
import { parseTeam } from '../../agents/teams/parse-team.ts'
import { readTeamFile } from '../../agents/teams/read-team.ts'
import { writeTeamFile } from '../../agents/teams/write-team.ts'
import { folderWith } from './team-folder.ts'

const teamWith = (fields) => teamSchema.parse({ switchboard: 1, name: 'T', agents: { a: {} }, ...fields })
const calling = (tool) => ({
  tools: { notes: { kind: 'folder', path: '.' } },
  agents: { a: { skills: [{ id: 's', patterns: ['show {path}'], tool }] } },
})
const FILE =
  'switchboard: 1\nname: T # ours\ntools:\n  t: { kind: mcp, command: x, args: [007, 1.0] }\nagents:\n  a: {}\n'

test('consent lists what each tool starts, reads, writes and sends', () => {
  const dir = folderWith()
  const tools = {
    quiet: { kind: 'folder', path: 'notes' },
    free: { kind: 'folder', path: 'out', permissions: { '*': 'allow' } },
    search: { kind: 'tavily', baseUrl: 'http://127.0.0.1:1' },
    web: { kind: 'fetch' },
    crm: { kind: 'mcp', command: 'crm', cwd: 'bin', env: { A: `\${B}` }, permissions: { drop: 'allow' } },
    far: { kind: 'mcp', url: 'http://127.0.0.1:2/mcp' },
  }
  const team = teamWith({ tools, models: { m: { provider: 'builtin', id: 'm', file: '../m.gguf' } } })
  expect(consentItems(team, join(dir, 'team.yaml')).map(({ text }) => text)).toEqual([
    `Write files in ${join(dir, 'out')}, without asking`,
    'Send search queries to http://127.0.0.1:1',
    'Send the environment variable TAVILY_API_KEY to http://127.0.0.1:1',
    'Fetch any public web address that an agent chooses',
    `Start the command crm in ${join(dir, 'bin')}, with A=\${B}`,
    'Send the environment variable B to the command crm',
    'Call the tool drop of the command crm without asking, even if it changes things',
    'Send tool calls to the MCP server at http://127.0.0.1:2/mcp',
    `Read the model ${join(dirname(dir), 'm.gguf')}, outside the team's folder`,
  ])
})

test.each([
  [{ tools: { t: { kind: 'mcp' } } }, 'neither a "command" nor a "url"'],
  [{ tools: { t: { kind: 'mcp', command: 'x', headers: {} } } }, '"headers" has no effect'],
  [{ tools: { t: { kind: 'mcp', command: 'x', env: { API_KEY: 'hunter2' } } } }, 'API_KEY in "t" looks like a secret'],
  [{ tools: { t: { kind: 'folder', path: '.', permissions: { wirte: 'off' } } } }, 'Did you mean "write"?'],
  [calling('note.read'), 'Did you mean "notes"?'],
  [calling('notes'), 'notes.list, notes.search'],
  [calling({ name: 'notes.read', args: { path: '{{file}}' } }), 'uses "file", which no pattern supplies'],
  [{ agents: { a: { output: { type: 'array' } } } }, 'not a JSON Schema of type object'],
  [{ agents: { a: { model: 'none', connections: ['b'], output: { type: 'object' } }, b: {} } }, 'no model of its own'],
])('a mistake is named: %j', (fields, expected) => {
  const said = checkTeam(teamWith(fields)).map(({ message, fix }) => `${message} ${fix}`)
  expect(said).toEqual([expect.stringContaining(expected)])
  expect(said[0]).not.toContain('hunter2')
})

test.each([FILE, FILE.replaceAll('\n', '\r'), `\`\`\`yaml\n${FILE}\`\`\`\n`])(
  '%j is read as typed, and can be saved',
  (text) => {
    const path = join(folderWith({ 'team.yaml': text }), 'team.yaml')
    const { doc, problems, revision } = readTeamFile(path)
    expect(problems).toEqual([])
    expect(doc.tools.t.args).toEqual(['007', '1.0'])
    writeTeamFile(path, { ...doc, entry: 'a' }, revision)
    expect(readTeamFile(path).doc).toEqual({ ...doc, entry: 'a' })
    expect(readFileSync(path, 'utf8')).toContain('# ours')
  },
)

test('a no-break space that breaks the YAML is named', () => {
  expect(parseTeam(FILE.replace('name: ', 'name:\u00A0')).problems).toMatchObject([
    { line: 2, message: expect.stringContaining('no-break space') },
  ])
})
