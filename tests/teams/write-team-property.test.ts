import { readFileSync, writeFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readTeamFile } from '../../agents/teams/read-team.ts'
import { writeTeamFile } from '../../agents/teams/write-team.ts'
import { teamFileWith } from './team-folder.ts'

const YAML = `# keep: top
switchboard: 1   # keep: version
name: "Team"
prompts: [
    one,   # first
    'two', # second
    three  # third
  ]
agents:
  # about a
  a: &base
    instructions: &words |
      Line one
      # not a comment

    wallet: &w {budget: 1, period: day}
    connections:
    - to: b   # block item
      use: >-
        Folded
        text
    # between
    - 7

  b:
    <<: *base
    then: [{ to: a, each: rows }, 7,]
  7: { description: *words, wallet: *w, position: [1, 2] }
  d:
    name: plain text
      that goes on
    then:
      - a
# keep: end
`
const JSON_TEAM = '{"switchboard": 1, "name": "T",\n "agents": {\n  "a": {"then": ["b"]},\n  "b": {}\n }\n}\n'

const awkward = [
  '\n',
  '\n\n',
  ' ',
  '\t',
  '\r',
  ': ',
  ' #',
  '- ',
  '"',
  "'",
  '{',
  ']',
  ',',
  '*a',
  '007',
  'true',
  '~',
  '---',
  '<<',
  'word',
  '\\',
  '|',
  '\u2028',
  '\u0085',
  '\uFFFD',
  '\0',
]
const text = fc.oneof(
  fc.array(fc.constantFrom(...awkward), { maxLength: 5 }).map((pieces) => pieces.join('')),
  fc.string({ unit: 'binary', maxLength: 6 }),
)
const id = fc.constantFrom('a', 'b', '7', 'd', 'new', '007', 'null')
const edge = fc.oneof(id, fc.record({ to: id, use: text }, { requiredKeys: ['to'] }))
const FIELDS = {
  name: text,
  description: text,
  instructions: text,
  fee: fc.constantFrom(0, 1e-7, 0.5),
  wallet: fc.record({ budget: fc.nat(9), owner: fc.constant('x: y') }, { requiredKeys: [] }),
  position: fc.tuple(fc.integer(), fc.integer()),
  connections: fc.array(edge, { maxLength: 3 }),
  skills: fc.array(fc.record({ id, reply: text }), { maxLength: 2 }),
}
const field = fc.constantFrom(...Object.keys(FIELDS), 'then')
const edit = fc.oneof(
  fc.tuple(fc.constant('set'), id, fc.record(FIELDS, { requiredKeys: [] })),
  fc.tuple(fc.constant('unset'), id, field),
  fc.tuple(fc.constant('delete'), id),
  fc.tuple(
    fc.constantFrom('connections', 'then', 'prompts'),
    id,
    fc.nat(3),
    fc.nat(1),
    fc.array(text, { maxLength: 1 }),
  ),
)

function apply(doc, [kind, agentId, ...rest]) {
  if (kind === 'delete') return delete doc.agents[agentId]
  doc.agents[agentId] ??= {}
  if (kind === 'set') return Object.assign(doc.agents[agentId], structuredClone(rest[0]))
  if (kind === 'unset') return delete doc.agents[agentId][rest[0]]
  return (kind === 'prompts' ? doc : doc.agents[agentId])[kind]?.splice(rest[0], rest[1], ...rest[2])
}

test.each([
  ['team.yaml', YAML, (saved) => expect(saved.match(/# keep: \w+/g)).toEqual(YAML.match(/# keep: \w+/g))],
  ['team.json', JSON_TEAM, (saved) => expect(JSON.parse(saved).switchboard).toBe(1)],
])('after any edits to %s, reading gives what was saved, and the rest survives', async (name, start, checkText) => {
  const path = teamFileWith(start, name)
  await fc.assert(
    fc.property(fc.array(fc.array(edit, { maxLength: 3 }), { maxLength: 3 }), (saves) => {
      writeFileSync(path, start)
      for (const edits of saves) {
        const opened = readTeamFile(path)
        const doc = JSON.parse(JSON.stringify(opened.doc))
        for (const one of edits) apply(doc, one)
        writeTeamFile(path, doc, opened.revision)
        expect(readTeamFile(path).doc).toEqual(doc)
        checkText(readFileSync(path, 'utf8'))
      }
    }),
    { seed: 1, numRuns: 200 },
  )
})
