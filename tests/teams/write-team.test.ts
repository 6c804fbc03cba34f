import { lstatSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readTeamFile } from '../../agents/teams/read-team.ts'
import { writeTeamFile } from '../../agents/teams/write-team.ts'
import { folderWith, HEAD, teamFileWith } from './team-folder.ts'

function edited(text, edit, name) {
  const path = teamFileWith(text, name)
  const { doc, revision } = readTeamFile(path)
  const next = JSON.parse(JSON.stringify(doc))
  edit(next)
  writeTeamFile(path, next, revision)
  expect(readTeamFile(path).doc).toEqual(next)
  return readFileSync(path, 'utf8')
}

const TEAM = `# About the team
switchboard: 1          # format
name: 'Blog'

agents:
    # The boss
    manager:
        instructions: >
            Folded text
            over two lines.
        connections:
        # first
        - {to: a,   use: "Notes"}   # on a
        # second
        - {to: b, use: Drafts}      # on b
        position: [ 0, 0 ]   # here

    a:
        fee: 0.010  # cheap
        then: [b, manager]
    b: {}
# The end
`

describe('a save changes only what was edited', () => {
  test.each([
    ['a moved node', (d) => d.agents.manager.position.splice(0, 2, 5, -7), '[ 0, 0 ]', '[ 5, -7 ]'],
    ['single quotes', (d) => Object.assign(d, { name: "Ann's" }), "'Blog'", "'Ann''s'"],
    ['a number before a comment', (d) => Object.assign(d.agents.a, { fee: 2 }), '0.010', '2'],
    ['a flow value', (d) => Object.assign(d.agents.manager.connections[1], { use: 'x, y' }), 'Drafts', '"x, y"'],
    ['a flow item removed', (d) => d.agents.a.then.shift(), '[b, manager]', '[manager]'],
    [
      'the first list item removed, with its comments',
      (d) => d.agents.manager.connections.shift(),
      '# first\n        - {to: a,   use: "Notes"}   # on a\n        ',
      '',
    ],
    [
      'the last list item removed',
      (d) => d.agents.manager.connections.pop(),
      '\n        # second\n        - {to: b, use: Drafts}      # on b',
      '',
    ],
    [
      'an item added like its neighbours',
      (d) => d.agents.manager.connections.push({ to: 'c' }),
      '# on b\n',
      '# on b\n        - { to: c }\n',
    ],
    [
      'a new position and multi-line text',
      (d) => Object.assign(d.agents.b, { instructions: 'One\nTwo', position: [1, 2] }),
      'b: {}',
      'b:\n      instructions: |-\n        One\n        Two\n      position: [1, 2]',
    ],
  ])('%s', (_, edit, before, after) => {
    expect(edited(TEAM, edit)).toBe(TEAM.replace(before, after))
  })

  test('a comment does not become part of a new block of text', () => {
    const text = edited(`${HEAD}description: short # note\n`, (d) => Object.assign(d, { description: 'a\nb\n' }))
    expect(text).toBe(`${HEAD}description: | # note\n  a\n  b\n`)
  })

  test('Windows line endings and a byte-order mark stay', () => {
    const text = `\uFEFF${TEAM.replaceAll('\n', '\r\n')}`
    expect(edited(text, (d) => Object.assign(d, { id: 'x' }))).toBe(text.replace('# The end', 'id: x\r\n# The end'))
  })

  test('a JSON team stays JSON', () => {
    const doc = { switchboard: 1, name: 'T', agents: { a: { fee: 1 }, b: {} } }
    const text = edited(
      JSON.stringify(doc, null, 2),
      (d) => Object.assign(d.agents, { b: { instructions: 'x\ny' }, c: {} }),
      'team.json',
    )
    expect(text).toBe(
      JSON.stringify({ ...doc, agents: { a: { fee: 1 }, b: { instructions: 'x\ny' }, c: {} } }, null, 2),
    )
  })
})

describe('anchors', () => {
  const SHARED = `${HEAD}agents:
  a: &base # shared
    model: openai/x
    wallet: &w { budget: 1 }
  b:
    <<: *base
    fee: 1 # mine
  c:
    wallet: *w
`

  test('stay when something else changes', () => {
    expect(edited(SHARED, (d) => Object.assign(d.agents.b, { fee: 2 }))).toBe(SHARED.replace('fee: 1', 'fee: 2'))
  })

  test('an edit to the anchor changes only that agent', () => {
    const text = edited(SHARED, (d) => Object.assign(d.agents.a.wallet, { budget: 5 }))
    expect(text).toContain('<<: *base')
    expect(text).toContain('wallet: &w { budget: 5 }')
  })

  test.each([
    ['its agent is deleted', (d) => delete d.agents.a],
    ['a merged key is removed', (d) => delete d.agents.b.model],
  ])('are written out when %s', (_, edit) => {
    const text = edited(SHARED, edit)
    expect(text).not.toContain('<<')
    expect(text).toContain('fee: 1 # mine')
  })
})

describe('refusals', () => {
  const doc = { switchboard: 1, name: 'New' }
  const refusal = (code) => expect.objectContaining({ code })

  test('a new file is made with its folder, and never over another', () => {
    const path = join(folderWith(), 'teams/new.yaml')
    writeTeamFile(path, { ...doc, id: undefined, agents: { a: { position: [1, 2] } } }, null)
    expect(readFileSync(path, 'utf8')).toBe('switchboard: 1\nname: New\nagents:\n  a:\n    position: [1, 2]\n')
    expect(() => writeTeamFile(path, doc, null)).toThrow(refusal('conflict'))
  })

  test('an outside edit or deletion is not overwritten', () => {
    const path = teamFileWith(HEAD)
    const { revision } = readTeamFile(path)
    writeFileSync(path, `${HEAD}# theirs\n`)
    expect(() => writeTeamFile(path, doc, revision)).toThrow(refusal('conflict'))
    expect(readFileSync(path, 'utf8')).toContain('# theirs')
    rmSync(path)
    expect(() => writeTeamFile(path, doc, revision)).toThrow(refusal('conflict'))
  })

  test('a wrong shape is not saved', () => {
    const path = teamFileWith(HEAD)
    expect(() => writeTeamFile(path, { ...doc, name: '' }, readTeamFile(path).revision)).toThrow(refusal('bad-team'))
    expect(readFileSync(path, 'utf8')).toBe(HEAD)
  })

  test('a failed write leaves the old file whole', () => {
    // The longest name that a file can have leaves no room for the temporary file's suffix.
    const path = teamFileWith(HEAD, `${'t'.repeat(250)}.yaml`)
    expect(() => writeTeamFile(path, doc, readTeamFile(path).revision)).toThrow(refusal('storage'))
    expect(readFileSync(path, 'utf8')).toBe(HEAD)
    expect(readdirSync(dirname(path))).toHaveLength(1)
  })

  test('a link stays a link', () => {
    const path = teamFileWith(HEAD)
    const link = join(dirname(path), 'link.yaml')
    symlinkSync(path, link)
    writeTeamFile(link, doc, readTeamFile(link).revision)
    expect(lstatSync(link).isSymbolicLink()).toBe(true)
    expect(readTeamFile(path).doc).toEqual(doc)
  })
})
