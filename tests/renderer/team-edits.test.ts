import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { type TeamDoc, teamId, teamSchema } from '../../agents/domain/team.ts'
import { checkTeam } from '../../agents/domain/team-check.ts'
import {
  changeAgent,
  clipAgents,
  insertAgents,
  moveAgents,
  removeAgents,
  renameTeam,
} from '../../renderer/team/agent-edits.ts'
import {
  addEdge,
  changeEdge,
  edgeRefusal,
  edgesOf,
  formatScalar,
  keyOf,
  parseScalar,
  removeEdge,
} from '../../renderer/team/edge-edits.ts'
import { parseNumber, shapeFault } from '../../renderer/team/fields.ts'
import { NODE_SIZE, placesOf, tidyPlaces } from '../../renderer/team/layout.ts'

const blog = (): TeamDoc =>
  parse(`
switchboard: 1
name: Blog team
entry: manager
models: { smart: { provider: openai, id: some-model } }
agents:
  manager: { connections: [{ to: researcher, use: Facts }, writer] }
  researcher: {}
  writer: { name: Scribe, model: smart, then: [editor] }
  editor: {}
`)
const EMPTY: TeamDoc = { switchboard: 1, name: 'Empty' }
const clip = (doc, ids) => clipAgents(doc, new Map(ids.map((id) => [id, [0, 0]])))

describe('agents', () => {
  test('an edit that changes nothing gives back the same team', () => {
    const doc = moveAgents(blog(), [['writer', [3, 4]]])
    expect(changeAgent(doc, 'writer', { name: 'Scribe', fee: undefined })).toBe(doc)
    expect(moveAgents(doc, [['writer', [3.2, 4]]])).toBe(doc)
    expect(removeAgents(doc, ['constructor'])).toBe(doc)
  })

  test('the first agent becomes the entry, and later ones get ids that are free', () => {
    const first = insertAgents(EMPTY, { agents: { writer: {} } }, [0, 0])
    const second = insertAgents(first.doc, { agents: { writer: {} } }, [5, 6])
    expect(second.doc).toEqual({
      ...EMPTY,
      entry: 'writer',
      agents: { writer: { position: [0, 0] }, 'writer-2': { position: [5, 6] } },
    })
  })

  test('deleting takes the edges to it along, and leaves the others as they were spelt', () => {
    const doc = blog()
    const after = removeAgents(doc, ['writer'])
    expect(after.agents.manager).toEqual({ connections: [{ to: 'researcher', use: 'Facts' }] })
    expect(after.agents.editor).toBe(doc.agents.editor)
    expect(removeAgents(doc, ['manager']).entry).toBe('researcher')
    expect(removeAgents(doc, Object.keys(doc.agents))).not.toHaveProperty('entry')
  })

  test('a copy keeps the edges among the copied agents, and no others', () => {
    const { doc, ids } = insertAgents(blog(), clip(blog(), ['manager', 'writer']), [0, 0])
    expect(ids).toEqual(['manager-2', 'writer-2'])
    expect(doc.agents['manager-2'].connections).toEqual(['writer-2'])
    expect(doc.agents['writer-2']).toEqual({ name: 'Scribe 2', model: 'smart', position: [0, 0] })
  })

  test('a paste into another team brings its model along', () => {
    expect(insertAgents(EMPTY, clip(blog(), ['writer']), [0, 0]).doc.models).toEqual(blog().models)
  })

  test('renaming a team keeps the id that its wallets are filed under', () => {
    expect(teamId(renameTeam(blog(), 'Newsroom'))).toBe('blog-team')
  })
})

describe('edges', () => {
  test.each([
    ['connection', 'writer', 'writer', /itself/],
    ['connection', 'manager', 'writer', /already delegate to Scribe/],
    ['then', 'writer', 'editor', /already runs after Scribe/],
    ['then', 'editor', 'writer', /loop/],
  ])('%s from %s to %s is refused', (via, from, to, reason) => {
    expect(edgeRefusal(blog(), { via, from, to })).toMatch(reason)
  })

  test('an edge is spelt short again once its note is gone', () => {
    const edge = { via: 'connection', from: 'manager', to: 'writer' } as const
    const noted = changeEdge(blog(), edge, { use: 'Drafts' })
    expect(noted.agents.manager.connections[1]).toEqual({ to: 'writer', use: 'Drafts' })
    expect(changeEdge(noted, edge, { use: undefined })).toEqual(blog())
  })

  test('an edge to nobody, or given twice, is drawn at most once', () => {
    const doc = changeAgent(blog(), 'manager', { connections: ['ghost', 'writer', 'writer'] })
    expect(edgesOf(doc).map(keyOf)).toEqual(['connection:manager>writer', 'then:writer>editor'])
  })

  test('no sequence of edits makes a team that fails its checks', async () => {
    const step = fc.tuple(
      fc.constantFrom('link', 'link', 'unlink', 'copy', 'delete'),
      fc.constantFrom('connection', 'then'),
      fc.nat(),
      fc.nat(),
    )
    const property = fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      let doc = blog()
      for (const [action, via, a, b] of steps) {
        const ids = Object.keys(doc.agents)
        const edge = { via, from: ids[a % ids.length], to: ids[b % ids.length] }
        if (action === 'link' && !edgeRefusal(doc, edge)) doc = addEdge(doc, edge)
        if (action === 'unlink') doc = removeEdge(doc, edge)
        if (action === 'copy') doc = insertAgents(doc, clip(doc, [edge.from, edge.to]), [9, 9]).doc
        if (action === 'delete' && ids.length > 1) doc = removeAgents(doc, [edge.from])
      }
      expect(checkTeam(teamSchema.parse(doc)).filter(({ severity }) => severity === 'error')).toEqual([])
    })
    await fc.assert(property, { seed: 1 })
  })
})

describe('typed values', () => {
  test('a condition reads back as the value that it shows', async () => {
    const scalar = fc.oneof(fc.string(), fc.integer(), fc.constantFrom(true, false, null, 'true', '12', '"a"', '[1]'))
    await fc.assert(
      fc.property(scalar, (value) => parseScalar(formatScalar(value)) === value),
      { seed: 1 },
    )
  })

  test('a number is read only where it is plain', () => {
    expect(['', ' $2.50 ', '.5', '1,200.00'].map(parseNumber)).toEqual([undefined, 2.5, 0.5, 1200])
    for (const text of ['1,5', '1,500', '0x10', '$', 'ten']) expect(parseNumber(text)).toBeNaN()
  })

  test('a value that the file cannot hold is explained', () => {
    const fault = (fields) => shapeFault(changeAgent(blog(), 'writer', fields))?.message
    expect(fault({ fee: -1 })).toBe('Give at least 0.')
    expect(fault({ maxOutputTokens: 1.5 })).toBe('Give a whole number.')
    expect(fault({ fee: 2 })).toBeUndefined()
  })
})

describe('layout', () => {
  test('runs left to right, with siblings in file order', () => {
    const { manager, researcher, writer, editor } = Object.fromEntries(tidyPlaces(blog()))
    expect(manager[0]).toBeLessThan(writer[0])
    expect(writer[0]).toBeLessThan(editor[0])
    expect(researcher[1]).toBeLessThan(writer[1])
  })

  test('a large tangle gets a place for every agent, one column for each step from the entry', () => {
    const links = (n) => [`a${(n + 10) % 200}`, `a${(n + 11) % 200}`]
    const agents = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`a${n}`, { connections: links(n) }]))
    const places = tidyPlaces({ ...EMPTY, agents })
    expect(new Set([...places.values()].map(String)).size).toBe(200)
    expect(places.get('a10')[0]).toBe(places.get('a11')[0])
    expect(places.get('a10')[0]).toBeGreaterThan(places.get('a0')[0])
  })

  test('an agent without a position avoids the others, and stays put as the team changes', () => {
    const doc = moveAgents(blog(), [['editor', tidyPlaces(blog()).get('writer')]])
    const laidOut = new Map()
    const places = placesOf(doc, laidOut)
    expect(places.get('writer')[1] - places.get('editor')[1]).toBeGreaterThan(NODE_SIZE.height)
    expect(placesOf(removeAgents(doc, ['manager']), laidOut).get('writer')).toEqual(places.get('writer'))
  })
})
