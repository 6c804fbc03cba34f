import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { SECRET_MARK } from '../../agents/domain/upkeep.ts'
import { hideSecrets } from '../../agents/teams/hide-secrets.ts'
import { TeamHistory, VERSIONS_KEPT } from '../../agents/teams/team-history.ts'
import { EXAMPLES_DIR } from '../../main/paths.ts'
import { openDesk, runsModule } from '../support/desk.ts'

const TEAM = `# Our desk
switchboard: 1
name: Desk
agents:
  clerk:
    instructions: Be brief # and kind
    position: [10, 20]
  porter:
    position: [300, 20]
`

async function openTeam() {
  const desk = await openDesk({ agents: {} })
  writeFileSync(desk.path, TEAM)
  const edit = (change) => {
    const { doc, revision } = desk.workbench.teams.open(desk.path)
    change(doc)
    desk.workbench.teams.save(desk.path, doc, revision)
  }
  const versions = () => desk.workbench.teams.versions(desk.path).versions
  const story = () => versions().map(({ cause, changes }) => `${cause}: ${changes.join('; ')}`)
  return { desk, edit, versions, story, read: () => readFileSync(desk.path, 'utf8') }
}

test('typing and dragging fold, and the state before a deletion can be restored after a restart', async () => {
  const { desk, edit, versions, story, read } = await openTeam()
  for (const instructions of ['Be brief,', 'Be brief, please'])
    edit((doc) => Object.assign(doc.agents.clerk, { instructions }))
  edit((doc) => Object.assign(doc.agents.porter, { position: [400, 50] }))
  const beforeDeletion = read()
  edit((doc) => delete doc.agents.porter)
  const afterDeletion = read()
  await desk.restart()
  expect(story()).toEqual([
    'saved: Removed agent porter',
    'saved: Changed agent clerk (instructions); Moved agent porter',
    'found: A team of 2 agents',
  ])

  const [deleted, earlier] = versions()
  expect(desk.workbench.teams.restore(desk.path, earlier.id).doc.agents.porter.position).toEqual([400, 50])
  expect(read()).toBe(beforeDeletion)
  expect(read()).toContain('# and kind')
  expect(story()[0]).toBe('restored: Added agent porter')
  desk.workbench.teams.restore(desk.path, deleted.id)
  expect(read()).toBe(afterDeletion)
})

test('a file that is broken, not UTF-8 or gone is restored, and what it held is not lost', async () => {
  const { desk, versions, story, read } = await openTeam()
  const [{ id }] = versions()
  const restore = () => desk.workbench.teams.restore(desk.path, id)
  writeFileSync(desk.path, 'agents: [oops')
  restore()
  expect(story().slice(0, 2)).toEqual(['restored: Readable again, with 2 agents', 'outside: Cannot be read as a team'])
  writeFileSync(desk.path, Buffer.from('name: Café', 'latin1'))
  restore()
  expect(readdirSync(desk.dir).filter((name) => name.includes('.replaced-'))).toHaveLength(1)
  rmSync(desk.path)
  expect(desk.workbench.teams.versions(desk.path)).toMatchObject({ gone: true, current: null })
  restore()
  expect(read()).toBe(TEAM)
  expect(() => desk.workbench.teams.restore(desk.path, 999)).toThrow('has no version 999')
})

test('restoring a version is no consent to what it does', async () => {
  const desk = await openDesk({ agents: { a: runsModule('a.js') }, files: { 'a.js': 'export default () => 1' } })
  const { teams } = desk.workbench
  const [{ id }] = teams.versions(desk.path).versions
  writeFileSync(desk.path, TEAM)
  expect(teams.restore(desk.path, id).consent).not.toEqual([])
  expect(() => teams.load(desk.path)).toThrow('needs your consent')
})

test('the list is bounded, and ordinary versions go before those that came before a deletion', async () => {
  const desk = await openDesk({ agents: {} })
  let now = 0
  const history = new TeamHistory(desk.workbench.store, () => now)
  history.note('team', TEAM, 'outside')
  for (let edit = 0; edit < VERSIONS_KEPT.ordinary + 5; edit++) {
    now += 3_600_000
    history.note('team', `switchboard: 1\nname: Desk ${edit}\nagents: { clerk: {} }`, 'saved')
  }
  const versions = history.list('team')
  expect(versions).toHaveLength(VERSIONS_KEPT.ordinary + 1)
  expect(history.texts('team', versions.at(-1).id).text).toBe(TEAM)
  expect(versions.at(-2).changes).toContain('Removed agent porter')
})

const KEY = 'sk-proj-Zx81kQ0pLm42Vb77TtY'
const server = (settings) => `${TEAM}tools:\n  files:\n    kind: mcp\n    ${settings}\n`

test.each([
  ['a field that is not allowed', `${TEAM}models:\n  m:\n    apiKey: hunter22\n`, 'hunter22'],
  ['a file that is not YAML', `${TEAM}  oops: [\n  "password": "open sesame"`, 'open sesame'],
  [
    'the place of a variable’s name',
    `${TEAM}models:\n  m: { keyEnv: 0123456789abcdef0123456789abcdef }`,
    '0123456789abcdef',
  ],
  ['a comment', `${TEAM}# old token: hunter22\n`, 'hunter22'],
  ['instructions', TEAM.replace('Be brief', `Use ${KEY}.`), KEY],
  ['an address', `${TEAM}models:\n  m:\n    url: https://me:hunter22@models.example/v1\n`, 'hunter22'],
  ['an environment', server('command: run\n    env: { DB_PASSWORD: "hunt\\u0065r22" }'), 'r22'],
  ['a header', server('url: https://mcp.example\n    headers: { Authorization: Bearer hunter22 }'), 'hunter22'],
  ['the arguments of a broken file', server('command: run\n    args: ["--token", "hunter22"'), 'hunter22'],
])('a secret in %s is left out', (_, written, secret) => {
  const { text } = hideSecrets(written)
  expect(text).not.toContain(secret)
  expect(text).toContain(SECRET_MARK)
  expect(text).toContain('# and kind')
})

test('a pasted key does not reach the database, and teams without one are kept letter for letter', async () => {
  const { desk, versions } = await openTeam()
  writeFileSync(desk.path, `${TEAM}apiKey: ${KEY}\n`)
  desk.workbench.teams.open(desk.path)
  expect(versions()).toMatchObject([{ secretsLeftOut: true }])
  writeFileSync(join(desk.dir, 'notes.txt'), 'No team')
  expect(desk.workbench.teams.versions(join(desk.dir, 'notes.txt')).versions).toEqual([])
  await desk.workbench.close()
  expect(readFileSync(join(desk.dataDir, 'switchboard.db')).includes(KEY)).toBe(false)

  const examples = readdirSync(EXAMPLES_DIR).map((name) => readFileSync(join(EXAMPLES_DIR, name, 'team.yaml'), 'utf8'))
  const prose = TEAM.replace(
    'Be brief',
    '"Basic rule, the key: clarity. See https://docs.example/d/1aB2cD3eF4gH5iJ6kL7mN8oP9qR0sT"',
  )
  for (const text of [...examples, prose]) expect(hideSecrets(text).text).toBe(text)
})
